#include "build/unrooted_tree.hpp"

#include "treesel/tree/edit.hpp"

namespace treesel {

UnrootedTree::UnrootedTree(const Tree& tree) : leaves_(static_cast<Side>(tree.leaf_count())), across_(4 * leaves_ - 6) {
  std::vector<Side> stack;
  Side unused = leaves_;
  const auto join_top_two = [&] {
    connect(unused + 1, stack[stack.size() - 2]);
    connect(unused + 2, stack.back());
    stack.pop_back();
    stack.back() = unused;
    unused += 3;
  };
  for (NodeId node = 0; node < tree.root(); ++node) {
    if (tree.is_leaf(node)) {
      stack.push_back(tree.taxon(node));
    } else {
      join_top_two();
    }
  }
  if (stack.size() == 3) join_top_two();
  connect(stack[0], stack[1]);
}

std::vector<Side> UnrootedTree::downward() const {
  std::vector<Side> order;
  order.reserve(nodes());
  for (std::vector<Side> stack{across(0)}; !stack.empty();) {
    const Side side = order.emplace_back(stack.back());
    stack.pop_back();
    if (is_leaf(side)) continue;
    for (const Side child : children(side)) stack.push_back(child);
  }
  return order;
}

void UnrootedTree::move(Side stump, Side target) {
  const auto [left, right] = children(stump);
  connect(left, right);
  const Side beyond = across(target);
  connect(next(stump), target);
  connect(next(next(stump)), beyond);
}

Tree UnrootedTree::rooted(const std::function<double(Side)>& length) const {
  std::vector<LinkedNode> links(nodes());
  std::vector<Side> lower_sides = downward();
  lower_sides.front() = 0;
  for (const Side side : lower_sides) {
    LinkedNode& link = links[top(side)];
    link.parent = top(across(side));
    if (is_leaf(side)) link.taxon = side;
    if (length) link.length = length(side);
  }
  return tree_from_links(links);
}

}  // namespace treesel
