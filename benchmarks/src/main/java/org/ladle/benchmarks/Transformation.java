package org.ladle.benchmarks;

/** The XML of a transformation whose steps form one chain. */
final class Transformation {
  private final StringBuilder connections = new StringBuilder();
  private final StringBuilder hops = new StringBuilder();
  private final StringBuilder steps = new StringBuilder();
  private String last = "";

  /** An element around other elements. */
  static String element(String name, String... children) {
    return "<" + name + ">" + String.join("", children) + "</" + name + ">";
  }

  /** An element that holds a value. */
  static String value(String name, Object value) {
    return element(name, value.toString().replace("&", "&amp;").replace("<", "&lt;"));
  }

  Transformation connection(String name, Database database) {
    connections.append(
        element(
            "connection",
            value("name", name),
            value("server", "127.0.0.1"),
            value("type", "POSTGRESQL"),
            value("access", "Native"),
            value("database", database.name()),
            value("port", database.port()),
            value("username", "postgres"),
            element(
                "attributes",
                attribute("SUPPORTS_BOOLEAN_DATA_TYPE", "Y"),
                attribute("SUPPORTS_TIMESTAMP_DATA_TYPE", "Y"))));
    return this;
  }

  /** A connection to a database of a {@link MariaDb}. */
  Transformation mariaDb(String name, int port, String database) {
    connections.append(
        element(
            "connection",
            value("name", name),
            value("server", "127.0.0.1"),
            value("type", "MARIADB"),
            value("access", "Native"),
            value("database", database),
            value("port", port),
            value("username", "root")));
    return this;
  }

  Transformation connection(String name, JdbcTarget target) {
    connections.append(
        element(
            "connection",
            value("name", name),
            value("type", "GENERIC"),
            value("access", "Native"),
            element(
                "attributes",
                attribute("CUSTOM_URL", target.url()),
                attribute("CUSTOM_DRIVER_CLASS", target.driver().getClass().getName()),
                attribute("SUPPORTS_TIMESTAMP_DATA_TYPE", "Y"))));
    return this;
  }

  private static String attribute(String code, String value) {
    return element("attribute", value("code", code), value("attribute", value));
  }

  /** Adds a step, with a hop from the one before. */
  Transformation then(String name, String type, String... settings) {
    if (!last.isEmpty()) {
      hops.append(element("hop", value("from", last), value("to", name), value("enabled", "Y")));
    }
    last = name;
    steps.append(
        element(
            "step",
            value("name", name),
            value("type", type),
            value("copies", 1),
            value("distribute", "Y"),
            String.join("", settings),
            element("GUI", value("draw", "Y"))));
    return this;
  }

  /** Adds a Table input, which takes its parameters from the step before if there is one. */
  Transformation query(String name, String connection, String sql) {
    return then(
        name,
        "TableInput",
        value("connection", connection),
        value("sql", sql),
        value("limit", 0),
        value("lookup", last));
  }

  String xml() {
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        + element(
            "transformation",
            element("info", value("name", "benchmark"), value("size_rowset", 10_000)),
            connections.toString(),
            element("order", hops.toString()),
            steps.toString());
  }

  /** The same as a pipeline of Hop, which keeps its connections elsewhere. */
  String pipelineXml() {
    return element(
        "pipeline",
        element("info", value("name", "benchmark")),
        element("order", hops.toString()),
        steps.toString().replaceAll("(</?)step>", "$1transform>"));
  }
}
