// Tables, as labels and as numbers.
#include "fuzz.hpp"
#include "treesel/table/labels.hpp"

void treesel::fuzz::read(std::string_view text) {
  const Table table(Input::from_text(text));
  require(table.rows() > 0 && table.columns() > 1);
  if (text.size() % 2 == 0) {
    for (std::size_t column = 0; column < table.columns(); ++column) table.numbers(column);
    return;
  }
  Taxa taxa;
  for (const char* name : {"A", "B b", "C|c", "_R_D"}) taxa.add(name);
  for (const LabelColumn& column : read_labels(table, taxa, true)) {
    require(column.groups.size() == taxa.size() && column.numbers().size() == column.texts.size());
  }
}
