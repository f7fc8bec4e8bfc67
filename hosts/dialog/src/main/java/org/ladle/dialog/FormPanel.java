package org.ladle.dialog;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CCombo;
import org.eclipse.swt.custom.CTabFolder;
import org.eclipse.swt.custom.CTabItem;
import org.eclipse.swt.custom.ScrolledComposite;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.jspecify.annotations.Nullable;
import org.ladle.core.setting.Declared;
import org.ladle.core.setting.Form;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.SettingValues;
import org.ladle.core.setting.Settings;
import org.ladle.core.setting.Tab;
import org.ladle.core.setting.TableSetting;
import org.ladle.core.step.Step;
import org.ladle.core.step.Surroundings;

/** The tabs of a step's dialog, built from its declaration. It edits a copy of the values. */
final class FormPanel {
  private static final int TALLEST = 620;

  /** Tabs with Chinese titles turn out higher than the folder reckons. */
  private static final int TAB_SLACK = 10;

  private static final int NARROWEST = 700;
  private static final int WIDEST = 1100;
  private static final int MOMENT_MILLIS = 100;

  private final Function<SettingValues, Surroundings> surroundings;
  private final SettingValues original;
  private final Settings reader;
  private final List<Declared> idleAtStart;
  private final CTabFolder folder;
  private final PickLists pickLists;
  private final List<List<Editor>> pages = new ArrayList<>();
  private final List<Consumer<Settings>> watchers = new ArrayList<>();
  private final Set<Integer> listedPages = new HashSet<>();
  private @Nullable SettingValues listedValues;
  private boolean showing;

  /** The parent has a grid of one column; a list that cannot be fetched is told to status. */
  FormPanel(
      Composite parent,
      Step step,
      SettingValues values,
      Function<SettingValues, Surroundings> surroundings,
      Widgets widgets,
      Consumer<String> status) {
    this.surroundings = surroundings;
    original = values;
    reader = surroundings.apply(values).settings();
    idleAtStart = new Applicability(reader).idle();
    folder = new CTabFolder(parent, SWT.BORDER);
    pickLists = new PickLists(step.advisor(), this::surroundings, new Background(folder), status);
    step.form().tabs().forEach(tab -> addPage(step.form(), tab, widgets));
    folder.setSelection(0);
    folder.addListener(SWT.Selection, event -> refreshLists());
    folder.addListener(SWT.Dispose, event -> pickLists.close());
    show(values);
    folder.setLayoutData(preferredSize());
  }

  private void addPage(Form form, Tab tab, Widgets widgets) {
    ScrolledComposite scroller = new ScrolledComposite(folder, SWT.V_SCROLL | SWT.H_SCROLL);
    Composite page = new Composite(scroller, SWT.NONE);
    GridLayout layout = new GridLayout(2, false);
    layout.verticalSpacing = 3;
    page.setLayout(layout);
    List<Editor> editors = new ArrayList<>();
    for (Declared setting : tab.settings()) {
      editors.add(
          setting instanceof TableSetting
              ? new TableEditor(
                  page, form, (TableSetting) setting, widgets, pickLists, this::changed)
              : new ValueEditor(page, form, (Setting<?>) setting, widgets, this::changed));
    }
    pages.add(editors);
    listOnMoving(page);
    scroller.setContent(page);
    scroller.setExpandHorizontal(true);
    scroller.setExpandVertical(true);
    scroller.setShowFocusedControl(true);
    // GTK tells the width of a scroll bar that has come or gone only after a moment.
    scroller.addListener(
        SWT.Resize,
        event ->
            event.display.timerExec(
                MOMENT_MILLIS,
                () -> {
                  if (!scroller.isDisposed()) {
                    scroller.layout();
                  }
                }));
    CTabItem item = new CTabItem(folder, SWT.NONE);
    item.setText(Tooltips.literal(form.title(tab)));
    item.setControl(scroller);
  }

  /** Lists follow a pick or a move of the focus, not each key: half a name is worth no query. */
  private void listOnMoving(Control control) {
    control.addListener(SWT.FocusIn, event -> refreshLists());
    if (control instanceof CCombo) {
      control.addListener(SWT.Selection, event -> refreshOnceClosed((CCombo) control));
    } else if (control instanceof Composite) {
      Arrays.stream(((Composite) control).getChildren()).forEach(this::listOnMoving);
    }
  }

  /** A message that comes or goes moves the page, and that would close an open list. */
  private void refreshOnceClosed(CCombo combo) {
    if (!combo.isDisposed() && combo.getListVisible()) {
      combo.getDisplay().timerExec(MOMENT_MILLIS, () -> refreshOnceClosed(combo));
    } else if (!combo.isDisposed()) {
      refreshLists();
    }
  }

  /** As large as the largest page, within a small screen. Beyond that a page scrolls. */
  private GridData preferredSize() {
    GridData cell = new GridData(SWT.FILL, SWT.FILL, true, true);
    cell.widthHint = NARROWEST;
    for (CTabItem item : folder.getItems()) {
      ScrolledComposite scroller = (ScrolledComposite) item.getControl();
      Point size = scroller.getContent().computeSize(SWT.DEFAULT, SWT.DEFAULT);
      scroller.setMinSize(Math.min(size.x, WIDEST), size.y);
      cell.widthHint = Math.max(cell.widthHint, Math.min(size.x, WIDEST));
      cell.heightHint = Math.max(cell.heightHint, Math.min(size.y + TAB_SLACK, TALLEST));
    }
    return cell;
  }

  CTabFolder folder() {
    return folder;
  }

  void show(SettingValues values) {
    showing = true;
    pages.forEach(page -> page.forEach(editor -> editor.show(values)));
    showing = false;
    changed();
    refreshLists();
  }

  /** Tells the watcher the settings, now and after each change. */
  void watch(Consumer<Settings> watcher) {
    watchers.add(watcher);
    watcher.accept(reader.reading(values()));
  }

  /** The values to store. What the user's choices have switched off is left out. */
  SettingValues values() {
    SettingValues values = typed();
    for (Declared idle : new Applicability(reader.reading(values)).idle()) {
      if (!idleAtStart.contains(idle)) {
        values =
            idle instanceof TableSetting
                ? values.with((TableSetting) idle, Collections.emptyList())
                : values.with((Setting<?>) idle, "");
      }
    }
    return values;
  }

  /** The step as it would be with these values. Ask on the UI thread, use on any. */
  Surroundings surroundings() {
    return surroundings.apply(values());
  }

  private SettingValues typed() {
    SettingValues values = original;
    for (List<Editor> page : pages) {
      for (Editor editor : page) {
        values = editor.read(values);
      }
    }
    return values;
  }

  private void changed() {
    if (showing) {
      return;
    }
    Applicability now = new Applicability(reader.reading(typed()));
    // A value that was idle in the file stays editable, or it could never be cleared.
    pages.forEach(
        page ->
            page.forEach(
                editor ->
                    editor.enable(
                        now.mayApply(editor.setting()) || idleAtStart.contains(editor.setting()))));
    Settings settings = reader.reading(values());
    watchers.forEach(watcher -> watcher.accept(settings));
  }

  /** Fetches the lists again although no value has changed, as after a connection was edited. */
  void reloadLists() {
    listedValues = null;
    refreshLists();
  }

  private void refreshLists() {
    if (showing) {
      return;
    }
    SettingValues values = values();
    if (!values.equals(listedValues)) {
      listedValues = values;
      listedPages.clear();
      pickLists.forget();
    }
    if (listedPages.add(folder.getSelectionIndex())) {
      PickLists.Request request = pickLists.request();
      pages.get(folder.getSelectionIndex()).forEach(editor -> editor.requestNames(request));
      request.send();
    }
  }
}
