package io.rowsync.e2e.documents;

import io.rowsync.stack.Engine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Draws queries from grammar.txt, which explains its notation. */
final class Grammar {
  private static final Pattern PLACE = Pattern.compile("\\{([^{}]*)}|@");
  private static final int DEEPEST = 5;

  private final Map<String, List<String>> rules = new HashMap<>();

  Grammar(Engine engine) throws IOException {
    List<String> lines = new ArrayList<>();
    for (String line : ShopPlanner.resource("grammar.txt").lines().toList()) {
      String own = line.strip().replaceFirst("^" + engine.name() + ": ", "");
      if (line.matches("[a-z-]+")) {
        lines = new ArrayList<>();
        rules.put(line, lines);
      } else if (line.startsWith(" ") && !own.matches("[A-Z]+: .*")) {
        lines.add(own);
      }
    }
  }

  String draw(String rule, Random random) {
    return expand("{" + rule + "}", "_", 0, random).replace('¶', '\n');
  }

  private String expand(String text, String aliases, int depth, Random random) {
    return PLACE
        .matcher(text)
        .replaceAll(
            place -> Matcher.quoteReplacement(fill(place.group(1), aliases, depth, random)));
  }

  private String fill(String place, String aliases, int depth, Random random) {
    if (place == null) {
      char alias = aliases.charAt(random.nextInt(aliases.length()));
      return alias == '_' ? "" : alias + ".";
    }
    if (place.contains(";")) {
      String[] texts = place.split(";", -1);
      return expand(texts[random.nextInt(texts.length)], aliases, depth, random);
    }
    String[] words = place.split(" ", 2);
    List<String> lines = rules.get(words[0]);
    String line = lines.get(depth < DEEPEST ? random.nextInt(lines.size()) : 0);
    return expand(line, words.length > 1 ? words[1] : aliases, depth + 1, random);
  }
}
