package org.ladle.incremental;

public class PostgresTargetTest extends TargetContract {
  @Override
  Db newTarget() {
    return new Db("dwh", DWH::open);
  }

  @Override
  String time() {
    return "timestamp";
  }
}
