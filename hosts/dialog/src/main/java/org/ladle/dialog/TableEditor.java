package org.ladle.dialog;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CCombo;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Table;
import org.eclipse.swt.widgets.TableItem;
import org.ladle.core.setting.Form;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.setting.TableSetting;

/** A heading and the table for a setting that holds rows. */
final class TableEditor implements Editor {
  private static final int LOWEST = 96;
  private static final int HEIGHT = 136;
  private static final int SQL_HEIGHT = 260;
  private static final int MOST_ROWS = 12;
  private static final int NUMBER_WIDTH = 36;
  private static final int CELL_PADDING = 36;
  private static final int WIDEST = 420;
  private static final int SQL_WIDTH = 560;

  private final TableSetting setting;
  private final List<Wording> wordings = new ArrayList<>();
  private final Map<Setting<?>, List<String>> names = new HashMap<>();
  private final PickLists pickLists;
  private final Caption caption;
  private final GridData cell = new GridData(SWT.FILL, SWT.FILL, true, true, 2, 1);
  private final Table table;
  private final Control outer;
  private List<SettingValues> stored = Collections.emptyList();
  private List<SettingValues> shown = Collections.emptyList();
  private long cellsOpened;

  TableEditor(
      Composite page,
      Form form,
      TableSetting setting,
      Widgets widgets,
      PickLists pickLists,
      Runnable changed) {
    this.setting = setting;
    this.pickLists = pickLists;
    caption =
        new Caption(
            page, form, setting, new GridData(SWT.BEGINNING, SWT.CENTER, false, false, 2, 1));

    List<Widgets.Column> columns = new ArrayList<>();
    for (Setting<?> column : setting.columns()) {
      Wording wording = new Wording(form, column, setting, column);
      wordings.add(wording);
      columns.add(
          new Widgets.Column(
              form.label(setting, column),
              Tooltips.of(form.help(setting, column)),
              column.kind(),
              item -> {
                new Background(page).onUiThread(this::enterOpenCell);
                return PickLists.isPicked(column) ? namesFor(column, item) : wording.options();
              }));
    }
    table = widgets.table(page, columns, changed);
    // Tab moves from cell to cell; with Ctrl it leaves the table.
    table.addTraverseListener(event -> event.doit |= (event.stateMask & SWT.CTRL) != 0);
    outer = Editor.outermost(table, page);
    outer.setLayoutData(cell);
    outer.addListener(SWT.Resize, event -> fitColumns());
  }

  /** The names known so far. Those for this very row reach the open cell when they arrive. */
  private List<String> namesFor(Setting<?> column, TableItem item) {
    long opened = ++cellsOpened;
    pickLists
        .request()
        .add(
            column,
            row(item),
            fresh -> {
              if (opened == cellsOpened) {
                eachCombo(table, combo -> Editor.offer(combo, fresh));
              }
            })
        .send();
    return names.getOrDefault(column, Collections.emptyList());
  }

  /** Hop opens the list of a cell without giving it the keyboard. */
  private void enterOpenCell() {
    eachCombo(table, Editor::anchor);
    eachCombo(table, CCombo::setFocus);
  }

  private static void eachCombo(Composite parent, Consumer<CCombo> action) {
    for (Control child : parent.getChildren()) {
      if (child instanceof CCombo) {
        action.accept((CCombo) child);
      } else if (child instanceof Composite) {
        eachCombo((Composite) child, action);
      }
    }
  }

  @Override
  public void show(SettingValues values) {
    stored = values.rows(setting);
    for (Control cellEditor : table.getChildren()) {
      cellEditor.dispose();
    }
    table.removeAll();
    // An empty row at the end takes the next entry.
    for (int i = 0; i <= stored.size(); i++) {
      TableItem item = new TableItem(table, SWT.NONE);
      item.setText(0, String.valueOf(i + 1));
      for (int c = 0; c < wordings.size() && i < stored.size(); c++) {
        item.setText(c + 1, wordings.get(c).shown(stored.get(i).text(setting.columns().get(c))));
      }
    }
    shown = rows();
    int width = Arrays.stream(neededWidths()).sum();
    cell.widthHint = width + CELL_PADDING;
    fitColumns();
  }

  /** Each column gets what its texts need, and an equal share of the rest. */
  private void fitColumns() {
    int[] widths = neededWidths();
    int spare = Math.max(0, outer.getSize().x - CELL_PADDING - Arrays.stream(widths).sum());
    for (int c = 0; c < widths.length; c++) {
      table.getColumn(c).setWidth(widths[c] + (c == 0 ? 0 : spare / wordings.size()));
    }
  }

  private int[] neededWidths() {
    int[] widths = new int[wordings.size() + 1];
    widths[0] = NUMBER_WIDTH;
    GC gc = new GC(table);
    for (int c = 1; c < widths.length; c++) {
      List<String> texts = wordings.get(c - 1).options();
      texts.add(table.getColumn(c).getText());
      for (TableItem item : table.getItems()) {
        texts.add(item.getText(c));
      }
      widths[c] =
          setting.columns().get(c - 1).kind() == Setting.Kind.SQL
              ? SQL_WIDTH
              : Math.min(
                  WIDEST,
                  texts.stream().mapToInt(text -> gc.textExtent(text).x).max().orElse(0)
                      + CELL_PADDING);
    }
    gc.dispose();
    return widths;
  }

  @Override
  public SettingValues read(SettingValues values) {
    List<SettingValues> rows = rows();
    return values.with(setting, rows.equals(shown) ? stored : rows);
  }

  private List<SettingValues> rows() {
    return Arrays.stream(table.getItems())
        .map(this::row)
        .filter(row -> !row.equals(SettingValues.EMPTY))
        .collect(toList());
  }

  private SettingValues row(TableItem item) {
    SettingValues row = SettingValues.EMPTY;
    for (int c = 0; c < wordings.size(); c++) {
      row = row.with(setting.columns().get(c), wordings.get(c).stored(item.getText(c + 1)));
    }
    return row;
  }

  @Override
  public void enable(boolean enabled, String hint) {
    caption.enable(outer, enabled, hint);
  }

  @Override
  public Caption caption() {
    return caption;
  }

  @Override
  public void focus() {
    table.setFocus();
  }

  @Override
  public void makeRoom(boolean forQuery) {
    boolean sql = setting.columns().stream().anyMatch(column -> column.kind() == Setting.Kind.SQL);
    int rows = Math.min(MOST_ROWS, table.getItemCount()) + 1;
    // GTK gives the first row's height as that of any, and a query may have many lines.
    int wanted = sql ? SQL_HEIGHT : Math.max(HEIGHT, rows * table.getItemHeight());
    cell.grabExcessVerticalSpace = !forQuery;
    cell.heightHint = forQuery ? LOWEST : wanted;
    cell.minimumHeight = LOWEST;
  }

  @Override
  public int spareHeight() {
    return cell.heightHint - LOWEST;
  }

  @Override
  public void requestNames(PickLists.Request request) {
    for (Setting<?> column : setting.columns()) {
      if (caption.isEnabled() && PickLists.isPicked(column)) {
        request.add(column, SettingValues.EMPTY, found -> names.put(column, found));
      }
    }
  }
}
