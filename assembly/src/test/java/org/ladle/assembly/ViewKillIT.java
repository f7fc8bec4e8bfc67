package org.ladle.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.ladle.database.TestPostgres;
import org.ladle.database.Waiting;
import org.ladle.view.Bank;
import org.ladle.view.OwnServer;

/** Pan and a source's server are killed while writers move money and a reader checks the views. */
public class ViewKillIT {
  private static final int KILLS = Integer.getInteger("ladle.kills", 2);
  private static final int STATES_BETWEEN_KILLS = 5;

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private final List<AutoCloseable> toClose = new ArrayList<>();
  private final List<Thread> writers = new ArrayList<>();
  private final Random random = new Random(1);
  private TestPostgres warehouse;
  private TestPostgres customers;
  private TestPostgres products;
  private OwnServer orders;
  private Path file;
  private Run pan;
  private long progress;

  @Before
  public void openBank() throws IOException {
    Hosts.pdi();
    warehouse = new TestPostgres("warehouse");
    customers = new TestPostgres("a").execute(Bank.CUSTOMERS);
    products = new TestPostgres("c").execute(Bank.PRODUCTS);
    orders = new OwnServer("b", folder.newFolder().toPath());
    toClose.addAll(List.of(orders, warehouse, customers, products));
    orders.execute(Bank.ORDERS);
    file = Files.writeString(folder.newFile("bank.ktr").toPath(), transformation());
    for (var source : List.of(customers, orders, products)) {
      writers.add(Bank.startWriter(source, writers.size(), 20));
    }
  }

  @After
  public void closeBank() throws Exception {
    writers.forEach(Thread::interrupt);
    if (pan != null && pan.isAlive()) {
      pan.kill();
    }
    for (AutoCloseable each : toClose) {
      each.close();
    }
  }

  @Test
  public void noWrongStateShowsAndNothingIsLost() throws Exception {
    start("install", "0");
    watch();
    for (int kill = 0; kill < KILLS; kill++) {
      pan.kill();
      check();
      start("maintain", "0");
      watch();

      orders.kill();
      Waiting.until(
          "Pan waits for the source", () -> Waiting.get(pan::log).contains("\"ladle_shop\""));
      check();
      orders.start();
      watch();
    }
    for (Thread writer : writers) {
      writer.interrupt();
      writer.join();
    }
    pan.kill();
    Hosts.succeeded(start("maintain", "").await());

    check();
    String all = "SELECT array_agg((id, amount, customer) ORDER BY id) FROM ";
    assertThat(warehouse.value(all + "by_product")).isEqualTo(orders.execute(all + "orders"));
    assertThat(warehouse.value("SELECT version FROM by_product"))
        .isEqualTo(customers.value("SELECT version FROM customers"));
    assertThat(warehouse.value("SELECT product_version FROM by_product"))
        .isEqualTo(products.value("SELECT version FROM products"));
  }

  /** Checks the views over and over, until they have moved on several times. */
  private void watch() throws Exception {
    for (int states = 0; states < STATES_BETWEEN_KILLS; ) {
      if (!pan.isAlive()) {
        throw new AssertionError("Pan has ended:\n" + pan.await().log());
      }
      if (warehouse.value("SELECT to_regclass('by_product') IS NOT NULL").equals("t") && check()) {
        states++;
      }
      Thread.sleep(random.nextInt(40));
    }
  }

  /** Whether the views have moved on. */
  private boolean check() {
    assertThat(warehouse.value(Bank.CHECK)).isEqualTo(Bank.SOUND);
    long before = progress;
    progress = Long.parseLong(warehouse.value(Bank.PROGRESS));
    assertThat(progress).isGreaterThanOrEqualTo(before);
    return progress > before;
  }

  private Run start(String operation, String pollSeconds) throws IOException {
    Map<String, String> parameters = new HashMap<>(Hosts.parameters(warehouse));
    parameters.put("CRM_DB", customers.database());
    parameters.put("CATALOG_DB", products.database());
    parameters.putAll(Map.of("OPERATION", operation, "POLL_SECONDS", pollSeconds));
    pan = Hosts.pdi().start(file, parameters);
    return pan;
  }

  /** The shop sample with the bank's views, and with its orders on the server that is killed. */
  private String transformation() throws IOException {
    String view = "<view><name>%s</name><sql>%s</sql></view>";
    String views =
        view.formatted("by_customer", Bank.BY_CUSTOMER)
            + view.formatted("by_product", Bank.BY_PRODUCT);
    return Sample.read(Hosts.pdi().sample("views/shop.ktr"))
        .replaceFirst("(?s)(?<=<views>).*(?=</views>)", Matcher.quoteReplacement(views))
        .replace("<schema>ladle_views</schema>", "")
        .replace("<name>crm</name>", "<name>a</name>")
        .replace("<name>shop</name>\n        <connection>", "<name>b</name><connection>")
        .replace("<name>catalog</name>", "<name>c</name>")
        .replaceFirst(
            "(?s)(?<a>SHOP_DB}.*?)\\$\\{DB_PORT}(?<b>.*?)\\$\\{DB_PORT}",
            "${a}" + orders.port() + "${b}" + orders.port());
  }
}
