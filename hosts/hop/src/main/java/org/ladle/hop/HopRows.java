package org.ladle.hop;

import static org.ladle.hop.LadleMeta.MESSAGES;

import java.util.Objects;
import org.apache.hop.core.exception.HopValueException;
import org.apache.hop.core.row.IRowMeta;
import org.apache.hop.core.row.IValueMeta;
import org.apache.hop.core.row.RowMeta;
import org.apache.hop.core.row.value.ValueMetaBigNumber;
import org.apache.hop.core.row.value.ValueMetaBinary;
import org.apache.hop.core.row.value.ValueMetaBoolean;
import org.apache.hop.core.row.value.ValueMetaDate;
import org.apache.hop.core.row.value.ValueMetaInteger;
import org.apache.hop.core.row.value.ValueMetaInternetAddress;
import org.apache.hop.core.row.value.ValueMetaNumber;
import org.apache.hop.core.row.value.ValueMetaString;
import org.apache.hop.core.row.value.ValueMetaTimestamp;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;
import org.ladle.core.row.Field;
import org.ladle.core.row.FieldType;
import org.ladle.core.row.HostField;
import org.ladle.core.row.RowLayout;

/** Translates between Hop's row metadata and Ladle's layouts. */
final class HopRows {
  private HopRows() {}

  static RowLayout layout(IRowMeta row) {
    return new RowLayout(row.getValueMetaList().stream().map(HopRows::field).toList());
  }

  /** Fields that came from Hop get their own metadata back, with storage type and format. */
  static IRowMeta rowMeta(RowLayout layout, String transformName) {
    IRowMeta row = new RowMeta();
    for (Field field : layout.fields()) {
      if (field.origin().orElse(null) instanceof Incoming incoming) {
        row.addValueMeta(incoming.value().clone());
      } else {
        IValueMeta value = newValue(field);
        value.setOrigin(transformName);
        row.addValueMeta(value);
      }
    }
    return row;
  }

  /** The value for what a row holds, which lazy conversion may have left as bytes. */
  static @Nullable Object decode(IValueMeta value, @Nullable Object stored) {
    try {
      return value.convertToNormalStorageType(stored);
    } catch (HopValueException e) {
      throw new LadleException(
          MESSAGES.get(
              "field.unreadable",
              value.getName(),
              value.getTypeDesc(),
              e.getSuperMessage().strip()),
          e);
    }
  }

  private static Field field(IValueMeta value) {
    String format = value.getConversionMask();
    return Field.fromHost(
        value.getName(), type(value), format == null ? "" : format, new Incoming(value.clone()));
  }

  private static FieldType type(IValueMeta value) {
    return switch (value.getType()) {
      case IValueMeta.TYPE_STRING -> FieldType.STRING;
      case IValueMeta.TYPE_INTEGER -> FieldType.INTEGER;
      case IValueMeta.TYPE_NUMBER -> FieldType.NUMBER;
      case IValueMeta.TYPE_BIGNUMBER -> FieldType.BIG_NUMBER;
      case IValueMeta.TYPE_BOOLEAN -> FieldType.BOOLEAN;
      case IValueMeta.TYPE_DATE -> FieldType.DATE;
      case IValueMeta.TYPE_TIMESTAMP -> FieldType.TIMESTAMP;
      case IValueMeta.TYPE_BINARY -> FieldType.BINARY;
      case IValueMeta.TYPE_INET -> FieldType.INET;
      default -> FieldType.OTHER;
    };
  }

  private static IValueMeta newValue(Field field) {
    String name = field.name();
    return switch (field.type()) {
      case STRING, OTHER -> new ValueMetaString(name);
      case INTEGER -> new ValueMetaInteger(name);
      case NUMBER -> new ValueMetaNumber(name);
      case BIG_NUMBER -> new ValueMetaBigNumber(name);
      case BOOLEAN -> new ValueMetaBoolean(name);
      case DATE -> new ValueMetaDate(name);
      case TIMESTAMP -> new ValueMetaTimestamp(name);
      case BINARY -> new ValueMetaBinary(name);
      case INET -> new ValueMetaInternetAddress(name);
    };
  }

  private record Incoming(IValueMeta value) implements HostField {
    @Override
    public boolean isEncoded() {
      return !value.isStorageNormal();
    }

    @Override
    public String decimalSymbol() {
      return Objects.toString(value.getDecimalSymbol(), "");
    }

    @Override
    public String groupingSymbol() {
      return Objects.toString(value.getGroupingSymbol(), "");
    }

    @Override
    public String currencySymbol() {
      return Objects.toString(value.getCurrencySymbol(), "");
    }

    @Override
    public @Nullable Object decode(Object stored) {
      return HopRows.decode(value, stored);
    }
  }
}
