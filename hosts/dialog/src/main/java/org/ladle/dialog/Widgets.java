package org.ladle.dialog;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.eclipse.swt.custom.CCombo;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Table;
import org.eclipse.swt.widgets.TableItem;
import org.eclipse.swt.widgets.Text;
import org.ladle.core.setting.Setting;

/**
 * Makes the host's input widgets. Each method adds one child to the parent and returns the plain
 * SWT control inside it, so that the form's logic needs no class of the host.
 */
public interface Widgets {
  Text line(Composite parent, String help);

  CCombo combo(Composite parent, String help);

  Input sql(Composite parent, String help);

  CCombo connection(Composite parent, String help);

  /** A table whose first column numbers the rows, followed by the given ones. */
  Table table(Composite parent, List<Column> columns, Runnable changed);

  /** A widget as a text. */
  final class Input {
    final Control control;
    final Supplier<String> text;
    final Consumer<String> setText;

    public Input(Control control, Supplier<String> text, Consumer<String> setText) {
      this.control = control;
      this.text = text;
      this.setText = setText;
    }
  }

  /** One column of a table. */
  final class Column {
    public final String label;
    public final String help;
    public final Setting.Kind kind;

    /** What a cell of this row offers. It must answer at once. */
    public final Function<TableItem, List<String>> options;

    Column(
        String label, String help, Setting.Kind kind, Function<TableItem, List<String>> options) {
      this.label = label;
      this.help = help;
      this.kind = kind;
      this.options = options;
    }

    /** Whether its cells hold free text, with no list to pick from. */
    public boolean isTyped() {
      return kind == Setting.Kind.TEXT || kind == Setting.Kind.SQL;
    }
  }
}
