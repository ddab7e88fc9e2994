#include "treesel/core/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <new>

#include "treesel/core/error.hpp"

namespace treesel {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::align_val_t kAlignment{64};

/// Requests this small are not worth the file reads of `available_memory()`.
constexpr double kUncheckedBytes = 16e6;

/// The tightest memory limit on this process's control group and those above it, as Slurm and containers set them.
std::size_t group_limit() {
  std::size_t limit = SIZE_MAX;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path mount = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (std::filesystem::path group = line.substr(line.find('/') + 1);; group = group.parent_path()) {
      std::ifstream file(mount / group / (unified ? "memory.max" : "memory.limit_in_bytes"));
      if (std::size_t bytes = 0; file >> bytes) limit = std::min(limit, bytes);
      if (!group.has_relative_path()) break;
    }
  }
  return limit;
}

std::string size_text(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.0f} MB", bytes / 1e6) : fmt::format("{:.1f} GB", bytes / 1e9);
}

/// The bytes mapped for a block of `size`; 0 if it lives on the heap.
std::size_t mapped_size(std::size_t size) {
  return size < kHugePage ? 0 : (size + kHugePage - 1) / kHugePage * kHugePage;
}

}  // namespace

std::size_t available_memory() {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  std::size_t mapped_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  static const std::size_t physical = std::min(group_limit(), static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * page);
  const auto left = [&](std::size_t limit, std::size_t pages) { return limit - std::min(limit, pages * page); };
  return std::min(left(address_space.rlim_cur, mapped_pages), left(physical, resident_pages));
}

void require_memory(double bytes, std::string_view what) {
  if (bytes <= kUncheckedBytes) return;
  const auto available = static_cast<double>(available_memory());
  if (bytes > available) {
    throw Error("not enough memory for {}: {} needed, {} allowed; give the job more memory or less data", what,
                size_text(bytes), size_text(available));
  }
}

Block::~Block() {
  if (const std::size_t mapped = mapped_size(size_); mapped > 0) {
    munmap(data_, mapped);
  } else {
    operator delete(data_, kAlignment);
  }
}

void Block::resize(std::size_t size) {
  const std::size_t old_mapped = mapped_size(size_);
  const std::size_t new_mapped = mapped_size(size);
  if (size > size_) require_memory(static_cast<double>(size - size_), "this input");
  const auto checked = [&](void* mapping) {
    if (mapping == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
    madvise(mapping, new_mapped, MADV_HUGEPAGE);
    return mapping;
  };
  if (old_mapped > 0 && new_mapped > 0) {
    data_ = checked(mremap(data_, old_mapped, new_mapped, MREMAP_MAYMOVE));
    size_ = size;
    return;
  }
  Block resized;
  resized.data_ =
      new_mapped == 0 ? operator new(size, kAlignment)
                      : checked(mmap(nullptr, new_mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  resized.size_ = size;
  if (size_ > 0) std::memcpy(resized.data_, data_, std::min(size, size_));
  *this = std::move(resized);
}

}  // namespace treesel
