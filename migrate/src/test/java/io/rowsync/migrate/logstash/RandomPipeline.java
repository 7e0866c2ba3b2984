package io.rowsync.migrate.logstash;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A filter section in a random layout, and the plugins that it holds. */
final class RandomPipeline {
  record Expected(String name, int line, Object settings) {}

  final List<Expected> plugins = new ArrayList<>();

  private final StringBuilder text = new StringBuilder();
  private final Random random;

  RandomPipeline(long seed) {
    random = new Random(seed);
    write("");
    write("filter");
    block(0);
  }

  String text() {
    return text.toString();
  }

  private void block(int depth) {
    write("{");
    for (int left = random.nextInt(4); left > 0; left--) {
      if (depth < 3 && random.nextInt(3) == 0) {
        branch(depth + 1);
      } else {
        String name = pick("mutate", "iffy", "elsewhere", "input_x", "a-b");
        int line = 1 + (int) text.chars().filter(next -> next == '\n').count();
        write(name);
        plugins.add(new Expected(name, line, hash(0)));
      }
    }
    write("}");
  }

  private void branch(int depth) {
    write("if");
    write(
        pick(
            "[type] == \"{\"",
            "!([a][b] or 'x' in [tags])",
            "[a] not in ['b', \"c\"] and [n] >= -1.5",
            "[a] =~ /^#\\/{/"));
    block(depth);
    if (depth < 3 && random.nextBoolean()) {
      write("else ");
      if (random.nextBoolean()) {
        branch(depth + 1);
      } else {
        block(depth);
      }
    }
  }

  private Map<String, Object> hash(int depth) {
    Map<String, Object> members = new LinkedHashMap<>();
    write("{");
    for (int left = random.nextInt(4); left > 0; left--) {
      String name = pick("key", "if", "input") + left;
      write(random.nextBoolean() ? name : '"' + name + '"');
      write("=>");
      members.put(name, value(depth + 1));
      text.append(' ');
    }
    write("}");
    return members;
  }

  private Object value(int depth) {
    return switch (random.nextInt(depth < 3 ? 5 : 3)) {
      case 0 -> string();
      case 1 -> new BigDecimal(write(pick("0", "-12", "3.50")));
      case 2 -> write(pick("true", "json_lines", "_x1"));
      case 3 -> hash(depth);
      default -> list(depth);
    };
  }

  private List<Object> list(int depth) {
    List<Object> items = new ArrayList<>();
    write("[");
    for (int left = random.nextInt(4); left > 0; left--) {
      items.add(value(depth + 1));
      write(left > 1 ? "," : "");
    }
    write("]");
    return items;
  }

  private String string() {
    String content =
        Stream.generate(
                () ->
                    pick(
                        "a", " ", "\n", "#", "}", "]", "=>", "\"", "'", "C:\\new", "表", "😀",
                        "%{id}"))
            .limit(random.nextInt(6))
            .collect(joining());
    String quote = pick("\"", "'");
    write(quote + content.replace(quote, "\\" + quote) + quote);
    return content;
  }

  private String write(String token) {
    text.append(token).append(pick("", "", " ", "\n\t", " # 注释 \"{\n", "#\n\n"));
    return token;
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
