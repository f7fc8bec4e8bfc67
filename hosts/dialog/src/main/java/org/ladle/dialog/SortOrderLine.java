package org.ladle.dialog;

import java.util.Objects;
import java.util.Optional;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Text;
import org.ladle.core.setting.Settings;
import org.ladle.core.setting.Variables;
import org.ladle.core.step.Advisor;

/** The order that a step needs, to copy into a query or to have a Sort rows step give it. */
final class SortOrderLine {
  private final Button insert;

  SortOrderLine(Composite parent, FormPanel panel, Advisor advisor, Variables variables) {
    Composite line = new Composite(parent, SWT.NONE);
    line.setLayout(new GridLayout(3, false));
    line.setLayoutData(new GridData(SWT.FILL, SWT.CENTER, true, false));
    Label label = new Label(line, SWT.RIGHT);
    label.setText(Texts.get("dialog.order"));
    Text order = new Text(line, SWT.BORDER | SWT.READ_ONLY | SWT.WRAP | SWT.V_SCROLL);
    order.setToolTipText(Tooltips.of(Texts.get("dialog.order.help")));
    GridData cell = new GridData(SWT.FILL, SWT.CENTER, true, false);
    cell.widthHint = 300;
    cell.heightHint = 2 * order.getLineHeight();
    order.setLayoutData(cell);
    order.addTraverseListener(event -> event.doit |= event.detail == SWT.TRAVERSE_TAB_NEXT);
    Button copy = new Button(line, SWT.PUSH);
    copy.setText(Texts.get("dialog.copy"));
    copy.addListener(
        SWT.Selection,
        event -> {
          order.selectAll();
          order.copy();
        });
    insert = new Button(line, SWT.CHECK);
    insert.setText(Texts.get("dialog.insert_sort"));
    insert.setToolTipText(Tooltips.of(Texts.get("dialog.insert_sort.help")));
    insert.setLayoutData(new GridData(SWT.BEGINNING, SWT.CENTER, false, false, 3, 1));
    panel.watch(
        settings -> {
          // A variable that is not set yet stands in the clause as it was typed.
          Variables lenient = name -> Objects.toString(variables.get(name), "${" + name + "}");
          Optional<String> clause =
              advisor.orderBy(new Settings(settings.form(), settings.values(), lenient));
          order.setText(clause.orElse(""));
          Editor.enable(line, clause.isPresent());
        });
  }

  /** Whether OK is to add the step. It waits for OK, so that Cancel changes nothing. */
  boolean wantsSortStep() {
    return insert.getEnabled() && insert.getSelection();
  }
}
