package io.rowsync.cli.files;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowsync.cli.terminal.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectorFilesTest {
  private static final String SETTINGS =
      "'connector.class': 'IndexSink',\r\n'tasks.max': 2, 'share': 1.50, 'on': true, 'off': null";

  @TempDir Path folder;

  private Path write(String name, String json) throws IOException {
    return Files.writeString(folder.resolve(name), json.replace('\'', '"'));
  }

  private ConnectorFile sink(String settings) throws IOException {
    return ConnectorFile.read(
        write("a.json", "{'connector.class': 'IndexSink', " + settings + "}"));
  }

  @Test
  void aSinkOfEveryTopicIndexesNoHeartbeats() throws IOException {
    ConnectorFile sink = sink("'topics.regex': '.*'");

    assertThat(sink.takes("shop.item")).isTrue();
    assertThat(sink.takes("__rowsync-heartbeats")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{%s}",
        "\uFEFF{'name': ' shop ', %s}\r\n",
        "{'name': 'shop', 'config': {%s}}",
        "{'config': {'name': 'shop', %s}, 'tasks': [{'task': 0}], 'type': 'sink'}"
      })
  void readsEveryFormAlike(String form) throws IOException {
    Path path = write("shop.json", form.formatted(SETTINGS));
    var expected =
        Map.of(
            "name", "shop",
            "connector.class", "IndexSink",
            "tasks.max", "2",
            "share", "1.50",
            "on", "true");

    assertThat(ConnectorFile.read(path).resolved()).isEqualTo(expected);
    assertThat(ConnectorFile.read(path).kind()).isEqualTo(Kind.SINK);
    Files.writeString(path, Files.readString(path).replace("\uFEFF", ""), UTF_16);
    assertThat(ConnectorFile.read(path).resolved()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {~'a': '1'~'b': '2'}                             | line 3: Unexpected character
          {~'a': '1',~'a': '2'}                            | line 3: Duplicate
          {~'password': hunter2}                           | line 2: this is not JSON
          {~~// note~}                                     | line 3: JSON has no comments
          {~'topics': ['a']}                               | line 2: topics must be text
          {~'a': '1',~}                                    | line 3: JSON takes no comma
          {'name': 'a/b', 'connector.class': 'c'}          | cannot hold a name with /
          {'name': 'a\\tb', 'connector.class': 'c'}        | name has a tab
          {'a': '1'}~{}                                    | line 2: there is more
          {~'a': '1'                                       | line 2: Unexpected end-of-input
          ~                                                | holds one JSON object
          {'a': '1'}                                       | it has no connector.class
          {'topics': 'a', 'config': {}}                    | topics is outside
          {'name':'a','config':{'name':'b','connector.class':'c'}} | both a and b
          """)
  void namesWhatIsWrong(String json, String message) throws IOException {
    Path path = write("bad.json", json.replace("~", "\r\n"));

    assertThatThrownBy(() -> ConnectorFile.read(path))
        .isInstanceOf(Failure.class)
        .hasMessageContainingAll("bad.json", message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void resolvesPlaceholdersAndKeepsTheRawForm() throws IOException {
    Path secrets = write("secrets", "db=a$1${env:PATH}\r\n");
    String raw = "${file:" + secrets + ":db}|${env:PATH}|${topic}|${a:b}";

    ConnectorFile file = sink("'x': '" + raw + "'");

    assertThat(file.raw().config()).containsEntry("x", raw);
    assertThat(file.resolved())
        .containsEntry("x", "a$1${env:PATH}|" + System.getenv("PATH") + "|${topic}|${a:b}");
  }

  @ParameterizedTest
  @CsvSource({
    "${env:ROWSYNC_UNSET}, ROWSYNC_UNSET is not set",
    "${file:FOLDER/secrets:other}, secrets has no other",
    "${file:FOLDER/secrets:db}, byte-order mark",
    "${file:FOLDER/missing:db}, cannot be read",
    "${vault:db:password}, can be resolved here"
  })
  void refusesAPlaceholderWithoutAValue(String placeholder, String message) throws IOException {
    write("secrets", "\uFEFFdb=x");
    ConnectorFile file =
        sink("'connection.password': '" + placeholder.replace("FOLDER", folder.toString()) + "'");

    assertThatThrownBy(file::resolved).hasMessageContainingAll("connection.password", message);
  }

  @Test
  void knowsWhichSinkTakesATopic() throws IOException {
    write("list.json", "{'connector.class': 'IndexSinkConnector', 'topics': 'a, shop.b'}");
    write("regex.JSON", "{'connector.class': 'IndexSink', 'topics.regex': 'shop[.].'}");
    write("source.json", "{'connector.class': 'SqlSource', 'topics': 'shop.b'}");

    ConnectorFiles files = ConnectorFiles.read(List.of(folder));

    assertThat(files.sinksOf("shop.b")).map(ConnectorFile::name).containsExactly("list", "regex");
    assertThat(files.sinksOf("shop.bc")).isEmpty();
  }

  @Test
  void refusesTwoConnectorsOfOneName() throws IOException {
    write("a.json", "{'connector.class': 'IndexSink', 'name': 'b'}");
    write("b.json", "{'connector.class': 'IndexSink'}");

    assertThatThrownBy(() -> ConnectorFiles.read(List.of(folder)))
        .hasMessageContainingAll("a.json", "b.json", "both name");
  }
}
