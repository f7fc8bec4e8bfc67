import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.pentaho.di.core.CheckResultInterface;
import org.pentaho.di.core.KettleEnvironment;
import org.pentaho.di.trans.DatabaseImpact;
import org.pentaho.di.trans.Trans;
import org.pentaho.di.trans.TransMeta;

/**
 * Does through Kettle's API what Spoon does and Pan cannot. It is compiled against the real jars as
 * it starts. Arguments: {@code verify}, {@code review} or {@code preview}, then files, each after
 * its NAME=VALUE.
 */
public final class KettleDriver {
  public static void main(String[] arguments) throws Exception {
    KettleEnvironment.init();
    Map<String, String> parameters = new HashMap<>();
    int errors = 0;
    for (String argument : List.of(arguments).subList(1, arguments.length)) {
      if (argument.matches("\\w+=.*")) {
        parameters.put(argument.split("=", 2)[0], argument.split("=", 2)[1]);
        continue;
      }
      TransMeta meta = new TransMeta(argument);
      for (String name : meta.listParameters()) {
        meta.setParameterValue(name, parameters.getOrDefault(name, ""));
      }
      meta.activateParameters();
      parameters.clear();
      errors += arguments[0].equals("preview") ? preview(meta) : verify(meta);
      if (arguments[0].equals("review")) {
        printSqlAndImpact(meta);
      }
    }
    System.exit(errors == 0 ? 0 : 1);
  }

  private static int verify(TransMeta meta) {
    List<CheckResultInterface> remarks = new ArrayList<>();
    meta.checkSteps(remarks, false, null, meta, null, null);
    for (CheckResultInterface remark : remarks) {
      if (remark.getType() == CheckResultInterface.TYPE_RESULT_ERROR
          || remark.getType() == CheckResultInterface.TYPE_RESULT_WARNING) {
        System.out.println("Remark on " + meta + ": " + remark.getText().replace('\n', ' '));
      }
    }
    System.out.println("Verified " + meta.getFilename().replaceFirst(".*[/\\\\]", ""));
    return 0;
  }

  private static void printSqlAndImpact(TransMeta meta) throws Exception {
    meta.getSQLStatements()
        .forEach(sql -> System.out.println("SQL on " + sql.getDatabase() + ": " + sql.getSQL()));
    List<DatabaseImpact> impact = new ArrayList<>();
    meta.analyseImpact(impact, null);
    for (DatabaseImpact line : impact) {
      System.out.println("Impact: " + line.getTypeDesc() + " " + line.getTable());
    }
  }

  private static int preview(TransMeta meta) throws Exception {
    Trans trans = new Trans(meta);
    trans.setPreview(true);
    trans.execute(null);
    trans.waitUntilFinished();
    return trans.getErrors();
  }
}
