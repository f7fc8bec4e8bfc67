package org.ladle.view;

import org.ladle.core.Messages;
import org.ladle.core.setting.Form;
import org.ladle.core.setting.Setting;
import org.ladle.core.setting.Tab;
import org.ladle.core.setting.TableSetting;
import org.ladle.view.algorithm.Algorithm;
import org.ladle.view.algorithm.Consistency;

/** The step's settings. */
final class ViewSettings {
  static final Messages TEXT = Messages.of(ViewSettings.class);

  private static final int DAY_SECONDS = 86_400;

  static final Setting<String> SOURCE_NAME = Setting.text("name").required();
  static final Setting<String> SOURCE_CONNECTION = Setting.connection("connection").required();
  static final TableSetting SOURCES =
      TableSetting.of("sources", "source", SOURCE_NAME, SOURCE_CONNECTION);

  static final Setting<String> VIEW_NAME = Setting.text("name").required();
  static final Setting<String> VIEW_SQL = Setting.sql("sql").required();
  static final Setting<Algorithm> VIEW_ALGORITHM = Setting.choice("algorithm", Algorithm.class);
  static final TableSetting VIEWS =
      TableSetting.of("views", "view", VIEW_NAME, VIEW_SQL, VIEW_ALGORITHM);

  static final Setting<String> CONNECTION = Setting.connection("connection").required();
  static final Setting<String> SCHEMA = Setting.named("schema");
  static final Setting<String> GROUP_NAME = Setting.text("group_name").required();
  static final Setting<Operation> OPERATION =
      Setting.choice("operation", Operation.class).orElse(Operation.MAINTAIN);

  static final Setting<Algorithm> ALGORITHM =
      Setting.choice("algorithm", Algorithm.class).orElse(Algorithm.NESTED_SWEEP);
  static final Setting<Consistency> CONSISTENCY =
      Setting.choice("consistency", Consistency.class).orElse(Consistency.STRONG);
  static final Setting<Integer> POLL_SECONDS =
      Setting.integer("poll_seconds", 0, DAY_SECONDS).onlyWhen(OPERATION, Operation::loads);
  static final Setting<Integer> REBUILD_PERCENT =
      Setting.percent("rebuild_percent")
          .orElse(6)
          .onlyWhen(CONSISTENCY, level -> level != Consistency.COMPLETE);
  static final Setting<Integer> LOCK_TIMEOUT_SECONDS =
      Setting.integer("lock_timeout_seconds", 1, DAY_SECONDS).orElse(600);

  static final Form FORM =
      new Form(
          TEXT,
          new Tab("views", OPERATION, CONNECTION, SCHEMA, GROUP_NAME, SOURCES, VIEWS),
          new Tab(
              "maintenance",
              ALGORITHM,
              CONSISTENCY,
              POLL_SECONDS,
              REBUILD_PERCENT,
              LOCK_TIMEOUT_SECONDS));

  private ViewSettings() {}
}
