package org.ladle.kettle.spoon;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CCombo;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.events.SelectionAdapter;
import org.eclipse.swt.events.SelectionEvent;
import org.eclipse.swt.layout.FormLayout;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Table;
import org.eclipse.swt.widgets.TableItem;
import org.eclipse.swt.widgets.Text;
import org.jspecify.annotations.Nullable;
import org.ladle.core.setting.Setting;
import org.ladle.dialog.Widgets;
import org.ladle.dialog.Windows;
import org.ladle.kettle.KettleSurroundings;
import org.pentaho.di.core.Props;
import org.pentaho.di.core.database.DatabaseMeta;
import org.pentaho.di.core.variables.VariableSpace;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.ui.core.PropsUI;
import org.pentaho.di.ui.core.dialog.EnterTextDialog;
import org.pentaho.di.ui.core.widget.ColumnInfo;
import org.pentaho.di.ui.core.widget.ComboVar;
import org.pentaho.di.ui.core.widget.ControlSpaceKeyAdapter;
import org.pentaho.di.ui.core.widget.StyledTextComp;
import org.pentaho.di.ui.core.widget.TableView;
import org.pentaho.di.ui.core.widget.TextVar;
import org.pentaho.di.ui.trans.step.BaseStepDialog;

/** Spoon's own widgets, which know the transformation's variables and connections. */
final class PentahoWidgets implements Widgets {
  private static final int MARGIN = 4;
  private static final int VARIABLE_SIGN_WIDTH = 13;

  private final BaseStepDialog dialog;
  private final TransMeta transMeta;
  private final PropsUI props;
  private final VariableSpace variables;
  private final Runnable connectionsChanged;
  private final List<CCombo> connectionLines = new ArrayList<>();

  PentahoWidgets(
      BaseStepDialog dialog, TransMeta transMeta, PropsUI props, Runnable connectionsChanged) {
    this.dialog = dialog;
    this.transMeta = transMeta;
    this.props = props;
    this.variables = KettleSurroundings.designVariables(transMeta);
    this.connectionsChanged = connectionsChanged;
  }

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
    StyledText text =
        new StyledTextComp(variables, parent, SWT.MULTI | SWT.BORDER | SWT.V_SCROLL | SWT.WRAP, "")
            .getStyledText();
    // It paints the sign for variables beside the text, but leaves no room for it.
    GridLayout layout = new GridLayout();
    layout.marginWidth = 0;
    layout.marginHeight = 0;
    layout.marginRight = VARIABLE_SIGN_WIDTH;
    text.getParent().setLayout(layout);
    text.setLayoutData(new GridData(SWT.FILL, SWT.FILL, true, true));
    props.setLook(text, Props.WIDGET_STYLE_FIXED);
    text.setToolTipText(help);
    return new Input(text, text::getText, text::setText);
  }

  @Override
  public CCombo connection(Composite parent, String help) {
    Composite line = new Composite(parent, SWT.NONE);
    line.setLayout(new FormLayout());
    Label label = new Label(line, SWT.NONE);
    Button wizard = new Button(line, SWT.PUSH);
    Button create = new Button(line, SWT.PUSH);
    Button edit = new Button(line, SWT.PUSH);
    // Listeners run in the order of their adding: this one before Spoon's, the others after.
    AtomicReference<@Nullable DatabaseMeta> edited = new AtomicReference<>();
    AtomicReference<CCombo> own = new AtomicReference<>();
    edit.addListener(
        SWT.Selection,
        event -> edited.set(transMeta.findDatabase(Objects.requireNonNull(own.get()).getText())));
    CCombo combo = dialog.addConnectionLine(line, null, 0, MARGIN, label, wizard, create, edit);
    own.set(combo);
    edit.addListener(SWT.Selection, event -> followRename(edited.get(), combo.getText()));
    for (Button button : new Button[] {edit, create, wizard}) {
      button.addListener(SWT.Selection, event -> connectionsChanged.run());
    }
    label.dispose();

    combo.setEditable(true);
    combo.setToolTipText(help);
    combo.addKeyListener(new ControlSpaceKeyAdapter(variables, combo));
    line.setTabList(new Control[] {combo, edit, create, wizard});
    connectionLines.add(combo);
    return combo;
  }

  /** Spoon's Edit button replaces the connection by a copy. The steps still hold the original. */
  private void followRename(@Nullable DatabaseMeta original, String name) {
    if (original != null && !name.isEmpty() && !original.getName().equals(name)) {
      connectionLines.stream()
          .filter(line -> line.getText().equalsIgnoreCase(original.getName()))
          .forEach(line -> line.setText(name));
      original.setName(name);
    }
  }

  @Override
  public Table table(Composite parent, List<Column> columns, Runnable changed) {
    ColumnInfo[] infos =
        columns.stream().map(column -> describe(column, changed)).toArray(ColumnInfo[]::new);
    TableView view =
        new TableView(
            variables,
            parent,
            SWT.BORDER | SWT.FULL_SELECTION | SWT.MULTI,
            infos,
            1,
            event -> changed.run(),
            props);
    view.setContentListener(event -> changed.run());
    return view.getTable();
  }

  private static ColumnInfo describe(Column column, Runnable changed) {
    boolean typed = column.isTyped();
    ColumnInfo info =
        new ColumnInfo(
            column.label, typed ? ColumnInfo.COLUMN_TYPE_TEXT : ColumnInfo.COLUMN_TYPE_CCOMBO);
    info.setToolTip(column.help);
    // With variables, a list cell is a ComboVar, which fails in some SWT versions when it closes.
    info.setUsingVariables(typed);
    info.setComboValuesSelectionListener(
        (item, row, index) -> column.options.apply(item).toArray(new String[0]));
    if (column.kind == Setting.Kind.SQL) {
      info.setSelectionAdapter(
          new SelectionAdapter() {
            @Override
            public void widgetSelected(SelectionEvent cell) {
              editInWindow(((TableView) cell.widget).getTable().getItem(cell.y), cell.x, column);
              changed.run();
            }
          });
    }
    return info;
  }

  /** A cell's own editor has one line only. */
  private static void editInWindow(TableItem item, int index, Column column) {
    EnterTextDialog window =
        new EnterTextDialog(
            item.getParent().getShell(), column.label, column.help, item.getText(index), true);
    window.setModal();
    Windows.enlargeNext(item.getParent().getShell());
    String text = window.open();
    if (text != null && !item.isDisposed()) {
      item.setText(index, text);
    }
  }
}
