package io.rowsync.e2e.migration;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.OnEachDatabase;
import io.rowsync.e2e.fixture.OnPostgres;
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
        .contains(
            "left out: sale",
            "left out: password",
            "authors: the name of each row of person, through credit");
    String book =
        """
        {"1": {"id": 1, "title": "Tides", "editor_id": 1, "sequel_id": null,
               "editor": {"id": 1, "name": "one"}, "sequel": null,
               "authors": ["one", "two"], "titles": [{"id": 7, "words": "Gezeiten"}]}}""";
    pipeline.awaitDocuments("book", book);
    pipeline.awaitCount("person", 2);
    assertThat(pipeline.documents("person").toString()).contains("Tides").doesNotContain("hush");

    pipeline.sql().execute("UPDATE person SET name = 'both' WHERE id = 2");
    pipeline.awaitDocuments("book", book.replace("two", "both"));
  }

  @OnEachDatabase
  void infersWhatASchemaDoesNotDeclare(Pipeline pipeline) throws IOException {
    pipeline
        .sql()
        .execute(
            """
            CREATE TABLE cms_teams (id INT PRIMARY KEY, name VARCHAR(20));
            CREATE TABLE cms_users (id INT PRIMARY KEY, name VARCHAR(20), team_id INT);
            CREATE TABLE cms_posts (id INT PRIMARY KEY, post_author INT, post_status VARCHAR(9),
              post_title VARCHAR(20), post_modified DATETIME, team_id INT, extra JSON);
            CREATE TABLE cms_postmeta (meta_id INT PRIMARY KEY, post_id INT, meta_key VARCHAR(20), meta_value TEXT);
            CREATE TABLE cms_tags (tag_id INT PRIMARY KEY, label VARCHAR(20));
            CREATE TABLE cms_post_tags (post_id INT, tag_id INT, sort_order INT, PRIMARY KEY (post_id, tag_id));
            CREATE TABLE old_posts (id INT PRIMARY KEY);
            CREATE TABLE old_postmeta (meta_id INT PRIMARY KEY, post_id INT, meta_key VARCHAR(20), meta_value TEXT);
            INSERT INTO cms_teams VALUES (1, 'News');
            INSERT INTO cms_users VALUES (1, 'one', 1);
            INSERT INTO cms_posts VALUES (1, 1, 'in-review', 'Low tides', NULL, 99, '{"words": 120}');
            INSERT INTO cms_postmeta VALUES (1, 1, 'colour', 'red'), (2, 1, 'api_token', 'hush');
            INSERT INTO cms_tags VALUES (1, 'sea'), (2, 'moon');
            INSERT INTO cms_post_tags VALUES (1, 1, 2), (1, 2, 1)
            """);

    String out = init(pipeline, pipeline.database().password()).succeeded();
    Written.start(folder, pipeline);

    assertThat(out)
        .contains("cms_postmeta belongs to cms_posts", "old_postmeta belongs to old_posts");
    assertThat(folder.resolve("connectors/" + pipeline.name() + ".yaml"))
        .content()
        .contains(
            "tracking.columns: cms_posts.post_modified",
            "# One row of cms_users, going by the name of cms_posts.post_author.");
    // No team is 99, so the posts' team_id is no link.
    pipeline.awaitDocuments(
        "cms_posts",
        """
        {"1": {"id": 1, "post_author": 1, "post_status": "in-review", "post_title": "Low tides",
               "post_modified": null, "team_id": 99, "extra": {"words": 120},
               "author": {"id": 1, "name": "one", "team_id": 1, "team": {"id": 1, "name": "News"}},
               "tags": ["moon", "sea"], "meta": {"colour": "red"}}}""");
    for (String query :
        List.of(
            "{\"term\": {\"post_status\": \"in-review\"}}",
            "{\"match\": {\"post_title\": \"tides\"}}",
            "{\"range\": {\"extra.words\": {\"gt\": 99}}}")) {
      assertThat(pipeline.search().search(pipeline.index("cms_posts"), query))
          .containsOnlyKeys("1");
    }
    pipeline.awaitCount("cms_users", 1);
    assertThat(pipeline.search().mapping(pipeline.index("cms_users")).at("/posts/type").asText())
        .isEqualTo("nested");
  }

  @OnPostgres
  void takesAnotherSchema(Pipeline pipeline) {
    pipeline
        .sql()
        .execute(
            """
            create schema sales; create table book (id int primary key);
            create table sales.book (id int primary key, embedding jsonb);
            insert into sales.book values (7, '[1, 2]')
            """);
    String password = pipeline.database().password();

    assertThat(init(pipeline, password, "--schema", "sale").failed(2))
        .contains("Did you mean 'sales'?");
    init(pipeline, password, "--schema", "sales").succeeded();

    assertThat(
            new Cli(folder).env("DB_PASSWORD", password).run("preview", "connectors").succeeded())
        .contains("{\"id\":7,\"embedding\":[1,2]}", "\"dims\":2");
  }

  @OnEachDatabase
  void leavesSecretsOutAndHarmlessColumnsIn(Pipeline pipeline) {
    String hash = "$2y$10$" + "hush".repeat(13) + "h";
    pipeline
        .sql()
        .execute(
            """
            CREATE TABLE session (token VARCHAR(40) PRIMARY KEY, note VARCHAR(9));
            CREATE TABLE coin (token VARCHAR(9) PRIMARY KEY, salt DECIMAL(4,1));
            CREATE TABLE person (id INT PRIMARY KEY, user_pass VARCHAR(9), user_activation_key TEXT,
              `apiKey` VARCHAR(9), pin INT, hash VARCHAR(40), legacy VARCHAR(80), raw LONGBLOB,
              prefs JSON, visit VARCHAR(40), passenger VARCHAR(9), checksum VARCHAR(40),
              FOREIGN KEY (visit) REFERENCES session (token));
            CREATE TABLE post (id INT PRIMARY KEY, person_id INT, body TEXT,
              FOREIGN KEY (person_id) REFERENCES person (id));
            INSERT INTO session VALUES ('hushhushhushhushhush', 'a');
            INSERT INTO coin VALUES ('ETH', 1.5);
            INSERT INTO person VALUES (1, 'hush', 'hush', 'hush', 7654321, 'hush', NULL, '%1$s',
              '{"smtp": {"password": "hush"}}', 'hushhushhushhushhush', 'Ada', '%2$s');
            INSERT INTO post VALUES (1, 1, 'Such as $2y$10$abcdefghijklmnopqrstuvwxyz');
            INSERT INTO person (id, legacy) VALUES (9000, '%1$s');
            INSERT INTO person (id) VALUES
            """
                    .formatted(hash, "0f".repeat(16))
                + IntStream.range(2, 6000).mapToObj(id -> "(" + id + ")").collect(joining(",")));
    String password = pipeline.database().password();

    assertThat(init(pipeline, password, "session").failed(2))
        .contains("would make its ids of token");
    assertThat(init(pipeline, password).succeeded())
        .contains(
            "session would make its ids of token",
            "left out: user_pass, which is named like a secret",
            "left out: legacy, which holds what looks like a password hash",
            "left out: visit, which repeats session.token",
            "without user_pass, user_activation_key, apiKey, pin, hash, legacy, raw, prefs, visit")
        .doesNotContain("hush");
    assertThat(
            new Cli(folder)
                .env("DB_PASSWORD", password)
                .run("preview", "connectors", "--json")
                .succeeded())
        .contains(
            "{\"token\":\"ETH\",\"salt\":1.5}",
            "\"person\":{\"id\":1,\"passenger\":\"Ada\",\"checksum\":\"0f0f",
            "{\"id\":1,\"passenger\":\"Ada\",\"checksum\":\"0f0f",
            "Such as $2y$")
        .doesNotContain("hush", "7654321", "legacy", "\"raw\"");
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
        Files.createDirectory(folder.resolve("connectors")).resolve(pipeline.name() + ".yaml");
    Files.writeString(sink, "mine");
    assertThat(init(pipeline, password).failed(2)).contains("exists already", "--force");
    assertThat(sink.getParent().toFile().list()).hasSize(1);
    assertThat(sink).hasContent("mine");

    assertThat(init(pipeline, password, "--force").succeeded()).contains("log has no primary key");
    assertThat(sink).content().contains("sink:");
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
