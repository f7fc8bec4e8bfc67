package org.ladle.database.lineage;

import java.util.List;
import java.util.Optional;

/** What lineage needs to know of a table or a view. */
final class Relation {
  final String schema;
  final List<String> columns;

  /** The columns of each unique key. */
  final List<List<String>> keys;

  /** A view's query, where the role may see it. */
  final Optional<String> definition;

  Relation(
      String schema, List<String> columns, List<List<String>> keys, Optional<String> definition) {
    this.schema = schema;
    this.columns = columns;
    this.keys = keys;
    this.definition = definition;
  }
}
