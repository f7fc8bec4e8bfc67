package org.ladle.hop;

import java.util.List;
import java.util.stream.Stream;
import org.apache.hop.core.Props;
import org.apache.hop.core.database.DatabaseMeta;
import org.apache.hop.core.variables.IVariables;
import org.apache.hop.metadata.api.IHopMetadataProvider;
import org.apache.hop.ui.core.PropsUi;
import org.apache.hop.ui.core.dialog.EnterTextDialog;
import org.apache.hop.ui.core.widget.ColumnInfo;
import org.apache.hop.ui.core.widget.ComboVar;
import org.apache.hop.ui.core.widget.MetaSelectionLine;
import org.apache.hop.ui.core.widget.StyledTextComp;
import org.apache.hop.ui.core.widget.TableView;
import org.apache.hop.ui.core.widget.TextVar;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CCombo;
import org.eclipse.swt.events.SelectionListener;
import org.eclipse.swt.layout.FormAttachment;
import org.eclipse.swt.layout.FormData;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.swt.widgets.Table;
import org.eclipse.swt.widgets.TableItem;
import org.eclipse.swt.widgets.Text;
import org.eclipse.swt.widgets.ToolBar;
import org.eclipse.swt.widgets.ToolItem;
import org.ladle.core.setting.Setting;
import org.ladle.dialog.Widgets;
import org.ladle.dialog.Windows;

/** Hop's own widgets, which know the pipeline's variables and the project's connections. */
record HopWidgets(IVariables variables, IHopMetadataProvider metadata, Runnable connectionsChanged)
    implements Widgets {
  @Override
  public Text line(Composite parent, String help) {
    Text text = new TextVar(variables, parent, SWT.SINGLE | SWT.BORDER, help).getTextWidget();
    text.setToolTipText(help);
    return text;
  }

  @Override
  public CCombo combo(Composite parent, String help) {
    CCombo combo = new ComboVar(variables, parent, SWT.BORDER, help).getCComboWidget();
    combo.setToolTipText(help);
    return combo;
  }

  @Override
  public Input sql(Composite parent, String help) {
    Text text =
        new StyledTextComp(variables, parent, SWT.MULTI | SWT.BORDER | SWT.V_SCROLL | SWT.WRAP)
            .getTextWidget();
    text.setToolTipText(help);
    // After the window has got its look, which would undo this.
    text.getDisplay()
        .asyncExec(
            () -> {
              if (!text.isDisposed()) {
                PropsUi.setLook(text, Props.WIDGET_STYLE_FIXED);
              }
            });
    return new Input(text, text::getText, text::setText);
  }

  @Override
  public CCombo connection(Composite parent, String help) {
    var line =
        new MetaSelectionLine<>(
            variables, metadata, DatabaseMeta.class, parent, SWT.NONE, null, help, true);
    // It is centred on its label, which is empty here, and would lose its upper edge.
    ((FormData) line.getwCombo().getLayoutData()).top = new FormAttachment(0);
    for (ToolItem button : buttons(line)) {
      button.addListener(
          SWT.Selection,
          event -> {
            if (!line.isDisposed()) {
              connectionsChanged.run();
            }
          });
    }
    return line.getComboWidget();
  }

  /** Not by {@code getwToolBar}, whose return type differs between Hop's versions. */
  private static List<ToolItem> buttons(Composite line) {
    return Stream.of(line.getChildren())
        .flatMap(child -> child instanceof ToolBar bar ? Stream.of(bar.getItems()) : Stream.empty())
        .toList();
  }

  @Override
  public Table table(Composite parent, List<Column> columns, Runnable changed) {
    ColumnInfo[] infos =
        columns.stream().map(column -> describe(column, changed)).toArray(ColumnInfo[]::new);
    // A page holds several tables. Their context menu has all that a tool bar would.
    var view =
        new TableView(
            variables,
            parent,
            SWT.BORDER | SWT.FULL_SELECTION | SWT.MULTI,
            infos,
            1,
            false,
            event -> changed.run(),
            PropsUi.getInstance(),
            true,
            null,
            true,
            /* toolbarEnabled= */ false);
    view.setContentListener(event -> changed.run());
    return view.getTable();
  }

  private static ColumnInfo describe(Column column, Runnable changed) {
    var info =
        new ColumnInfo(
            column.label,
            column.isTyped() ? ColumnInfo.COLUMN_TYPE_TEXT : ColumnInfo.COLUMN_TYPE_CCOMBO);
    info.setToolTip(column.help);
    info.setUsingVariables(true);
    info.setAutoResize(false);
    info.setComboValues(new String[0]);
    info.setComboValuesSelectionListener(
        (item, row, index) -> column.options.apply(item).toArray(new String[0]));
    if (column.kind == Setting.Kind.SQL) {
      info.setSelectionAdapter(
          SelectionListener.widgetSelectedAdapter(
              cell -> {
                editInWindow(((TableView) cell.widget).getTable().getItem(cell.y), cell.x, column);
                changed.run();
              }));
    }
    return info;
  }

  /** A cell's own editor has one line only. */
  private static void editInWindow(TableItem item, int index, Column column) {
    Shell shell = item.getParent().getShell();
    var window = new EnterTextDialog(shell, column.label, column.help, item.getText(index), true);
    window.setModal();
    Windows.enlargeNext(shell);
    String text = window.open();
    if (text != null && !item.isDisposed()) {
      item.setText(index, text);
    }
  }
}
