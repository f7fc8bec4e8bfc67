package org.ladle.core.step;

import java.io.IOException;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.ladle.core.LadleException;

/** Keeps passwords out of the failures of drivers, which may quote their URL. */
public final class Passwords {
  private static final String HIDDEN = "****";
  private static final Pattern IN_URL =
      Pattern.compile("(?i)((?:password|pwd)=)[^&;\\s]*|(://[^/:@\\s]+:)[^@/\\s]*(?=@)");

  private Passwords() {}

  /** The driver's own words and state, without the host's wrappers and without any cause. */
  public static SQLException hidden(Exception failure, @Nullable String password) {
    Throwable cause = failure;
    while (!(cause instanceof SQLException) && cause.getCause() != null) {
      cause = cause.getCause();
    }
    String text = LadleException.describe(cause);
    if (cause.getCause() instanceof IOException) {
      text += " (" + cause.getCause() + ")";
    }
    text = IN_URL.matcher(text).replaceAll("$1$2" + HIDDEN);
    if (password != null && !password.isEmpty()) {
      text =
          text.replaceAll("(?<!\\p{Alnum})" + Pattern.quote(password) + "(?!\\p{Alnum})", HIDDEN);
    }
    return new SQLException(
        text, cause instanceof SQLException ? ((SQLException) cause).getSQLState() : null);
  }
}
