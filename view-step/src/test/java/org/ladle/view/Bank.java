package org.ladle.view;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import org.ladle.core.step.Connector;

/**
 * Customers, orders and products in three sources, whose transactions all keep the orders' sum, and
 * a check that a reader can make of the two views over them.
 */
public final class Bank {
  public static final String CUSTOMERS =
      """
      CREATE TABLE customers (id int PRIMARY KEY, version int);
      INSERT INTO customers SELECT i, 0 FROM generate_series(0, 2) i
      """;
  public static final String ORDERS =
      """
      CREATE TABLE orders (id serial PRIMARY KEY, slot int, customer int, product int, amount int);
      INSERT INTO orders (slot, customer, product, amount)
      SELECT i, i % 3, i % 2, 100 FROM generate_series(0, 5) i
      """;
  public static final String PRODUCTS =
      """
      CREATE TABLE products (id int PRIMARY KEY, version int);
      INSERT INTO products SELECT i, 0 FROM generate_series(0, 1) i
      """;

  public static final String BY_CUSTOMER =
      "SELECT o.id, o.amount, c.id AS customer, c.version"
          + " FROM a.customers c JOIN b.orders o ON o.customer = c.id";
  public static final String BY_PRODUCT =
      "SELECT o.id, o.amount, c.id AS customer, c.version, p.version AS product_version"
          + " FROM c.products p JOIN b.orders o ON o.product = p.id"
          + " JOIN a.customers c ON o.customer = c.id";

  /** One statement. It gives {@link #SOUND} for every state that the sources can have had. */
  public static final String CHECK =
      """
      SELECT (SELECT (count(*), sum(amount)) FROM by_customer),
        (SELECT (count(*), sum(amount), count(DISTINCT product_version)) FROM by_product),
        (SELECT count(DISTINCT version) FROM by_customer),
        (SELECT count(*) FROM (TABLE by_customer
          EXCEPT ALL SELECT id, amount, customer, version FROM by_product) differing)
      """;

  public static final String SOUND = "(6,600)|(6,600,1)|1|0";

  /** It rises with the state that the views show. */
  public static final String PROGRESS =
      "SELECT max(id) + max(version) + max(product_version) FROM by_product";

  private Bank() {}

  /** A transaction for source 0 (customers), 1 (orders) or 2 (products). */
  public static String transaction(int source, Random random) {
    if (source != 1) {
      String table = source == 0 ? "customers" : "products";
      return "UPDATE " + table + " SET version = version + 1";
    }
    return """
        WITH old AS (DELETE FROM orders WHERE slot = %1$d RETURNING *)
        INSERT INTO orders (slot, customer, product, amount)
        SELECT slot, %3$d, %4$d, amount - %5$d FROM old;
        UPDATE orders SET amount = amount + %5$d WHERE slot = %2$d
        """
        .formatted(
            random.nextInt(6),
            random.nextInt(6),
            random.nextInt(3),
            random.nextInt(2),
            random.nextInt(50));
  }

  /** Commits transactions on one source until it is interrupted, whether that is up or down. */
  public static Thread startWriter(Connector database, int source, int pauseMillis) {
    Thread writer = new Thread(() -> write(database, source, pauseMillis));
    writer.setDaemon(true);
    writer.start();
    return writer;
  }

  private static void write(Connector database, int source, int pauseMillis) {
    Random random = new Random(source);
    try {
      while (true) {
        try (Connection connection = database.open();
            Statement statement = connection.createStatement()) {
          while (true) {
            statement.execute(transaction(source, random));
            Thread.sleep(random.nextInt(2 * pauseMillis));
          }
        } catch (SQLException down) {
          Thread.sleep(pauseMillis);
        }
      }
    } catch (InterruptedException done) {
      Thread.currentThread().interrupt();
    }
  }
}
