package org.ladle.core.setting;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.ladle.core.Names;
import org.w3c.dom.Element;
import org.w3c.dom.Node;

/** Settings as child elements of a step's element. Both hosts store the same text. */
public final class SettingsXml {
  private static final String INDENT = "  ";

  private SettingsXml() {}

  /** The elements for all values that are set, indented as Hop's Kettle importer needs them. */
  public static String write(Form form, SettingValues values) {
    StringBuilder xml = new StringBuilder();
    write(form.all(), values, INDENT + INDENT, xml);
    return xml.toString();
  }

  /**
   * Reads the children of a step's element.
   *
   * @param hostElements the names that the host itself writes there, such as {@code copies}
   */
  public static SettingValues read(Form form, Node step, Set<String> hostElements) {
    return read(form.all(), step, hostElements);
  }

  private static void write(
      List<? extends Declared> settings, SettingValues values, String indent, StringBuilder xml) {
    for (Declared declared : settings) {
      if (declared instanceof TableSetting) {
        writeTable((TableSetting) declared, values, indent, xml);
      } else if (!values.text((Setting<?>) declared).isEmpty()) {
        String text = escape(values.text((Setting<?>) declared));
        xml.append(indent).append(element(declared.name(), text)).append('\n');
      }
    }
    values.unknown().values().forEach(kept -> xml.append(indent).append(kept).append('\n'));
  }

  private static void writeTable(
      TableSetting table, SettingValues values, String indent, StringBuilder xml) {
    StringBuilder rows = new StringBuilder();
    for (SettingValues row : values.rows(table)) {
      StringBuilder cells = new StringBuilder("\n");
      write(table.columns(), row, indent + INDENT + INDENT, cells);
      rows.append(indent + INDENT + element(table.rowName(), cells + indent + INDENT) + "\n");
    }
    if (rows.length() > 0) {
      xml.append(indent).append(element(table.name(), "\n" + rows + indent)).append('\n');
    }
  }

  private static SettingValues read(
      List<? extends Declared> settings, Node parent, Set<String> hostElements) {
    SettingValues values = SettingValues.EMPTY;
    for (Element child : children(parent)) {
      String name = child.getTagName();
      Optional<Declared> found = Names.find(name, new ArrayList<>(settings), Declared::name);
      if (!found.isPresent()) {
        boolean foreign = hostElements.contains(name) || child.getTextContent().trim().isEmpty();
        values = foreign ? values : values.withUnknown(name, copy(child));
      } else if (found.get() instanceof TableSetting) {
        values = readTable((TableSetting) found.get(), child, values);
      } else {
        values = values.with((Setting<?>) found.get(), child.getTextContent());
      }
    }
    return values;
  }

  private static SettingValues readTable(TableSetting table, Element element, SettingValues into) {
    SettingValues values = into;
    List<Element> rows = children(element);
    boolean bareText = rows.stream().anyMatch(SettingsXml::isText) || isText(element);
    if (bareText
        || rows.stream().anyMatch(r -> !r.getTagName().equalsIgnoreCase(table.rowName()))) {
      return values.withUnknown(table.name(), copy(element));
    }
    for (Element row : rows) {
      values = values.plusRow(table, read(table.columns(), row, Collections.emptySet()));
    }
    return values;
  }

  private static boolean isText(Element element) {
    return children(element).isEmpty() && !element.getTextContent().trim().isEmpty();
  }

  private static List<Element> children(Node parent) {
    List<Element> children = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNextSibling()) {
      if (child instanceof Element) {
        children.add((Element) child);
      }
    }
    return children;
  }

  private static String copy(Element source) {
    StringBuilder content = new StringBuilder();
    children(source).forEach(child -> content.append(copy(child)));
    return element(
        source.getTagName(),
        content.length() > 0 ? content.toString() : escape(source.getTextContent()));
  }

  private static String element(String name, String content) {
    return "<" + name + ">" + content + "</" + name + ">";
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\r", "&#13;");
  }
}
