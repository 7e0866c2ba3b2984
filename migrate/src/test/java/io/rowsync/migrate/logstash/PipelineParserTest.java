package io.rowsync.migrate.logstash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.migrate.input.Refusal;
import io.rowsync.migrate.input.TextFile;
import io.rowsync.migrate.logstash.Pipeline.Branch;
import io.rowsync.migrate.logstash.Pipeline.Plugin;
import io.rowsync.migrate.logstash.Pipeline.Statement;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineParserTest {
  @Property(seed = "1", tries = 500)
  void readsBackEveryPluginWithItsSettingsAndLine(@ForAll long seed) {
    var written = new RandomPipeline(seed);

    List<RandomPipeline.Expected> read = new ArrayList<>();
    collect(parse(written.text()).filters(), read);

    assertThat(read).as(written.text()).isEqualTo(written.plugins);
  }

  @Property(seed = "2", tries = 2000)
  void readsADamagedFileOrNamesOneOfItsLines(@ForAll long seed) {
    var random = new Random(seed);
    var text = new StringBuilder(new RandomPipeline(seed).text());
    int at = random.nextInt(text.length());
    String[] noise = {"", "\"", "'", "{", "}", "[", "]", "#", "=>", "\\", "/", "(", "else", "“"};
    text.replace(at, at + random.nextInt(4), noise[random.nextInt(noise.length)]);

    try {
      parse(text.toString());
    } catch (Refusal refusal) {
      assertThat(refusal.place().line()).isBetween(1, text.toString().split("\n", -1).length);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          input {~ jdbc {~ a => "hush""~ b => "c" } } | 3 | one " too many
          input { jdbc {~ a => "hush~ b => "c" } } | 2 | runs into other text
          input { jdbc {~ a => "hush } } | 2 | never closed
          filter {~只处理帖子~ if [a] { } } | 2 | start it with #
          input { jdbc {~ a => “hush” } } | 2 | typographic quote
          input { jdbc {~ a = "hush" } } | 2 | Expected =>
          input {~ stdin {}~output { } | 3 | lacks a }
          input {~ jdbc { a => 1 | 2 | has no }
          filter {~ if type == "a" { } } | 2 | write a field as [name]
          """)
  void pointsAtTypos(String text, int line, String message) {
    assertThatThrownBy(() -> parse(text.replace('~', '\n')))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.place().line()).isEqualTo(line))
        .hasMessageContaining(message)
        .hasMessageNotContaining("hush");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a { b => [~",
        "if (~",
        "if !~",
        "if [a] { ~",
        "if [a]~ or [a]",
        "if [a] {}~ else if [a] {}"
      })
  void refusesEndlessNesting(String shape) {
    String[] parts = shape.split("~", -1);
    String step = parts[1].isEmpty() ? parts[0].replaceFirst(".*([(!\\[])$", "$1") : parts[1];

    assertThatThrownBy(() -> parse("filter { " + parts[0] + step.repeat(50_000)))
        .hasMessageContaining("at most 100 levels");
  }

  private static Pipeline parse(String text) {
    return PipelineParser.parse(new TextFile(Path.of("a.conf"), text));
  }

  private static void collect(List<Statement> statements, List<RandomPipeline.Expected> plugins) {
    for (Statement statement : statements) {
      if (statement instanceof Branch branch) {
        collect(branch.then(), plugins);
        collect(branch.otherwise(), plugins);
      } else if (statement instanceof Plugin plugin) {
        plugins.add(
            new RandomPipeline.Expected(
                plugin.name(), plugin.settings().place().line(), plugin.settings().plain()));
      }
    }
  }
}
