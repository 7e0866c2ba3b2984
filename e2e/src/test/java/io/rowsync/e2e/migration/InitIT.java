package io.rowsync.e2e.migration;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.stack.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitIT {
  @TempDir Path folder;

  @OnEachDatabase
  void nestsWhatForeignKeysLink(Pipeline pipeline) throws IOException {
    pipeline
        .sql()
        .execute(
            """
            CREATE TABLE person (id INT PRIMARY KEY, name VARCHAR(20), password VARCHAR(20));
            CREATE TABLE book (id INT PRIMARY KEY, title VARCHAR(20), editor_id INT, sequel_id INT,
              FOREIGN KEY (editor_id) REFERENCES person (id), FOREIGN KEY (sequel_id) REFERENCES book (id));
            CREATE TABLE credit (book_id INT, author_id INT, PRIMARY KEY (book_id, author_id),
              FOREIGN KEY (book_id) REFERENCES book (id), FOREIGN KEY (author_id) REFERENCES person (id));
            CREATE TABLE title (id INT PRIMARY KEY, book_id INT, words VARCHAR(20),
              FOREIGN KEY (book_id) REFERENCES book (id));
            CREATE TABLE sale (id INT PRIMARY KEY, book_id INT, FOREIGN KEY (book_id) REFERENCES book (id));
            INSERT INTO person VALUES (1, 'one', 'hush'), (2, 'two', 'hush');
            INSERT INTO book VALUES (1, 'Tides', 1, NULL);
            INSERT INTO credit VALUES (1, 1), (1, 2);
            INSERT INTO title VALUES (7, 1, 'Gezeiten');
            INSERT INTO sale VALUES
            """
                + IntStream.range(0, 101).mapToObj(id -> "(" + id + ", 1)").collect(joining(",")));

    String out = init(pipeline, pipeline.database().password(), "BOOK", "person").succeeded();
    Written.start(folder, pipeline);

    assertThat(out)
        .contains("left out: sale", "left out: password", "author: rows of person, through credit");
    String book =
        """
        {"1": {"id": 1, "title": "Tides", "editor_id": 1, "sequel_id": null,
               "editor": {"id": 1, "name": "one"}, "sequel": null, "book_by_sequel": [],
               "author": [{"id": 1, "name": "one"}, {"id": 2, "name": "two"}],
               "title_rows": [{"id": 7, "words": "Gezeiten"}]}}""";
    pipeline.awaitDocuments("book", book);
    pipeline.awaitCount("person", 2);
    assertThat(pipeline.documents("person").toString()).contains("Tides").doesNotContain("hush");

    pipeline.sql().execute("UPDATE person SET name = 'both' WHERE id = 2");
    pipeline.awaitDocuments("book", book.replace("two", "both"));
  }

  @Test
  void namesWhatIsWrongAndKeepsTheUsersFiles(Pipeline pipeline) throws IOException {
    pipeline.sql().execute("CREATE TABLE book (id INT PRIMARY KEY); CREATE TABLE log (n INT)");
    String password = pipeline.database().password();

    assertThat(init(pipeline, "wrong", "book").failed(2)).contains("Access denied", "DB_PASSWORD");
    assertThat(init(pipeline, password, "books").failed(2)).contains("Did you mean 'book'?");
    assertThat(init(pipeline, password, "log").failed(2)).contains("has no primary key");
    assertThat(folder).isEmptyDirectory();

    Path sink =
        Files.createDirectory(folder.resolve("connectors")).resolve(pipeline.name() + "-sink.json");
    Files.writeString(sink, "mine");
    assertThat(init(pipeline, password).failed(2)).contains("exists already", "--force");
    assertThat(sink.getParent().toFile().list()).hasSize(1);
    assertThat(sink).hasContent("mine");

    assertThat(init(pipeline, password, "--force").succeeded()).contains("log has no primary key");
    assertThat(sink).content().contains("IndexSinkConnector");
  }

  private Cli.Result init(Pipeline pipeline, String password, String... more) {
    var args = new ArrayList<>(List.of("init", pipeline.database().url(pipeline.name())));
    args.addAll(List.of(more));
    args.addAll(
        List.of(
            "--user",
            Database.READER,
            "--elasticsearch",
            pipeline.elasticsearch().url(),
            "--kafka",
            Shared.broker().bootstrapServers()));
    return new Cli(folder).env("DB_PASSWORD", password).run(args.toArray(String[]::new));
  }
}
