package org.ladle.benchmarks;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The command line. */
record Options(
    List<Scenario> scenarios, double size, int runs, String heap, Path out, List<String> targets) {
  private static final String USAGE =
      """
      Usage: benchmarks/run [--size FACTOR] [--runs N] [--heap SIZE] [--out FOLDER]
          [--targets URLS] [SCENARIO ...]
        --size  multiplies all row counts (default 1)
        --runs  runs of each contender, of which the median counts (default 3)
        --heap  the host's -Xmx (default 2048m; the growth scenarios always use 256m)
        --out   where results.md and results.svg go (default benchmarks/target/results)
        --targets  JDBC URLs, with spaces between, that the scenario "targets" loads beside MariaDB
      Scenarios (default all):\s""";

  static Options parse(List<String> arguments, List<Scenario> known, Path target) {
    String usage = USAGE + known.stream().map(Scenario::name).collect(joining(" "));
    Map<String, String> forms =
        Map.of(
            "--size",
            "(?=.*[1-9])\\d{0,3}\\.?\\d+",
            "--runs",
            "[1-9]\\d?",
            "--heap",
            "[1-9]\\d*[mg]",
            "--out",
            ".+",
            "--targets",
            "jdbc:\\S+( +jdbc:\\S+)*");
    Map<String, String> given = new LinkedHashMap<>();
    List<Scenario> chosen = new ArrayList<>();
    for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
      String word = words.next();
      String form = forms.get(word);
      if (form == null) {
        chosen.add(
            known.stream()
                .filter(scenario -> scenario.name().equals(word))
                .findAny()
                .orElseThrow(() -> new Failure("Unknown argument " + word + "\n" + usage)));
        continue;
      }
      String value = words.hasNext() ? words.next() : "";
      if (!value.matches(form)) {
        throw new Failure("\"%s\" is no value for %s\n%s".formatted(value, word, usage));
      }
      given.put(word, value);
    }
    return new Options(
        chosen.isEmpty() ? known : chosen,
        Double.parseDouble(given.getOrDefault("--size", "1")),
        Integer.parseInt(given.getOrDefault("--runs", "3")),
        given.getOrDefault("--heap", "2048m"),
        Path.of(given.getOrDefault("--out", target.resolve("results").toString())),
        Stream.of(given.getOrDefault("--targets", "").split(" "))
            .filter(url -> !url.isEmpty())
            .toList());
  }

  /** Goals are stated for full size and medians of at least three. */
  boolean isTrial() {
    return size != 1 || runs < 3;
  }
}
