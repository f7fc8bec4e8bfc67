package org.ladle.incremental;

import static java.util.stream.Collectors.toList;

import java.util.List;
import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.RowLayout;
import org.ladle.database.Column;
import org.ladle.database.ColumnType;

/** Which of the hosts' types stands for which of PostgreSQL's. */
final class HostTypes {
  private HostTypes() {}

  static FieldType fieldType(ColumnType type) {
    switch (type.family()) {
      case INTEGER:
        return FieldType.INTEGER;
      case DECIMAL:
        return FieldType.BIG_NUMBER;
      case FLOAT:
        return FieldType.NUMBER;
      case BOOLEAN:
        return FieldType.BOOLEAN;
      case DATE:
        return FieldType.DATE;
      case TIMESTAMP:
      case TIMESTAMPTZ:
        return FieldType.TIMESTAMP;
      case BINARY:
        return FieldType.BINARY;
      default:
        return FieldType.STRING;
    }
  }

  static ColumnType columnType(FieldType type) {
    switch (type) {
      case INTEGER:
        return ColumnType.BIGINT;
      case BIG_NUMBER:
        return ColumnType.NUMERIC;
      case NUMBER:
        return ColumnType.DOUBLE;
      case BOOLEAN:
        return ColumnType.BOOLEAN;
      case DATE:
      case TIMESTAMP:
        return ColumnType.TIMESTAMP;
      case BINARY:
        return ColumnType.BYTEA;
      case INET:
        return ColumnType.INET;
      default:
        return ColumnType.TEXT;
    }
  }

  static RowLayout layout(List<Column> columns) {
    return new RowLayout(
        columns.stream().map(c -> Field.of(c.name(), fieldType(c.type()))).collect(toList()));
  }
}
