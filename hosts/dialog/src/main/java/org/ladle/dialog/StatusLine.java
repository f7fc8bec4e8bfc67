package org.ladle.dialog;

import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Label;

/** Says why a list is empty, without a window that would interrupt the typing. */
final class StatusLine {
  private final Label label;
  private final GridData cell = new GridData(SWT.FILL, SWT.CENTER, true, false);

  StatusLine(Composite parent) {
    label = new Label(parent, SWT.WRAP);
    label.setForeground(parent.getDisplay().getSystemColor(SWT.COLOR_DARK_RED));
    cell.widthHint = 300;
    cell.exclude = true;
    label.setLayoutData(cell);
  }

  void moveBelow(Control control) {
    label.moveBelow(control);
  }

  /** Empty text hides the line. */
  void show(String text) {
    String line = Tooltips.literal(text.replaceAll("\\s+", " "));
    if (!label.getText().equals(line)) {
      label.setText(line);
      label.setVisible(!line.isEmpty());
      cell.exclude = line.isEmpty();
      label.getParent().layout();
    }
  }
}
