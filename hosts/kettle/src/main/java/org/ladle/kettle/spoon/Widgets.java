package org.ladle.kettle.spoon;

import java.util.List;
import java.util.function.Function;
import org.eclipse.swt.custom.CCombo;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Table;
import org.eclipse.swt.widgets.TableItem;
import org.eclipse.swt.widgets.Text;
import org.ladle.core.setting.Setting;

/**
 * Makes the host's input widgets. Each method adds one child to the parent and returns the plain
 * SWT control inside it, so that the form's logic needs no Kettle class.
 */
interface Widgets {
  Text line(Composite parent, String help);

  CCombo combo(Composite parent, String help);

  StyledText sql(Composite parent, String help);

  CCombo connection(Composite parent, String help);

  /** A table whose first column numbers the rows, followed by the given ones. */
  Table table(Composite parent, List<Column> columns, Runnable changed);

  /** One column of a table. */
  final class Column {
    final String label;
    final String help;
    final Setting.Kind kind;

    /** What a cell of this row offers. It must answer at once. */
    final Function<TableItem, List<String>> options;

    Column(
        String label, String help, Setting.Kind kind, Function<TableItem, List<String>> options) {
      this.label = label;
      this.help = help;
      this.kind = kind;
      this.options = options;
    }
  }
}
