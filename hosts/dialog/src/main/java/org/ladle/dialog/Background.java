package org.ladle.dialog;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Display;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.ProgressBar;
import org.eclipse.swt.widgets.Shell;
import org.ladle.core.LadleException;
import org.ladle.core.StopSignal;

/** Keeps database work off the UI thread. Nothing comes back once the dialog is closed. */
final class Background {
  private final Control owner;
  private final Display display;

  Background(Control owner) {
    this.owner = owner;
    this.display = owner.getDisplay();
  }

  void start(Runnable work) {
    Thread thread = new Thread(work, "Ladle dialog");
    thread.setDaemon(true);
    thread.start();
  }

  /** From any thread. */
  void onUiThread(Runnable action) {
    if (!display.isDisposed()) {
      display.asyncExec(
          () -> {
            if (!owner.isDisposed()) {
              action.run();
            }
          });
    }
  }

  /** Does the work behind a small window whose Cancel frees the dialog at once. */
  <T> void await(
      String title, Function<StopSignal, T> work, Consumer<T> done, Consumer<String> failed) {
    Shell progress = new Shell(owner.getShell(), SWT.DIALOG_TRIM | SWT.PRIMARY_MODAL);
    AtomicBoolean closed = new AtomicBoolean();
    progress.addListener(SWT.Dispose, event -> closed.set(true));
    fill(progress, title);
    progress.open();
    start(
        () -> {
          Runnable outcome = outcome(() -> work.apply(closed::get), done, failed);
          onUiThread(
              () -> {
                if (!closed.get()) {
                  progress.dispose();
                  outcome.run();
                }
              });
        });
  }

  /** Does the work now, and gives what is to be done about its result. */
  static <T> Runnable outcome(Supplier<T> work, Consumer<T> done, Consumer<String> failed) {
    try {
      T result = work.get();
      return () -> done.accept(result);
    } catch (RuntimeException | LinkageError e) {
      return () -> failed.accept(LadleException.describe(e));
    }
  }

  private static void fill(Shell progress, String title) {
    progress.setText(title);
    progress.setLayout(new GridLayout());
    new Label(progress, SWT.NONE).setText(Texts.get("dialog.working"));
    new ProgressBar(progress, SWT.INDETERMINATE).setLayoutData(new GridData(320, SWT.DEFAULT));
    Button cancel = new Button(progress, SWT.PUSH);
    cancel.setText(Texts.get("dialog.cancel"));
    cancel.setLayoutData(new GridData(SWT.CENTER, SWT.CENTER, false, false));
    cancel.addListener(SWT.Selection, event -> progress.dispose());
    progress.pack();
    Windows.centre(progress, progress.getSize().x, progress.getSize().y);
  }
}
