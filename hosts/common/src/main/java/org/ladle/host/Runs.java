package org.ladle.host;

import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.ladle.core.Messages;

/** What a run does alike in both hosts. */
public final class Runs {
  /** The code of each row on an error hop. */
  public static final String ERROR_CODE = "LADLE001";

  private static final Messages MESSAGES = Messages.of(Runs.class);

  private Runs() {}

  /** Neither host's log has a level for warnings, so the line says that it is one. */
  public static String warning(String line) {
    return MESSAGES.get("run.warning", line);
  }

  /** The error of a step that a stop has kept from doing its work. */
  public static String unfinished() {
    return MESSAGES.get("run.unfinished");
  }

  /** The same as the error of a whole transformation, which may lie around the step's own. */
  public static String unfinishedInside(String step) {
    return MESSAGES.get("run.unfinished_inside", step);
  }

  /** True for only one of all the steps that ask with this key during a run. */
  public static boolean isFirst(Map<String, Object> ofRun, String key) {
    return !shared(ofRun, key, AtomicBoolean.class, AtomicBoolean::new).getAndSet(true);
  }

  /** One object per key in the host's map for a run, which has no lock of its own. */
  public static <T> T shared(
      Map<String, Object> ofRun, String key, Class<T> type, Supplier<T> create) {
    synchronized (ofRun) {
      return type.cast(ofRun.computeIfAbsent("org.ladle." + key, absent -> create.get()));
    }
  }
}
