package io.rowsync.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rowsync.connect.ConnectClient;
import io.rowsync.connect.ConnectorConfig;
import io.rowsync.connect.Json;
import io.rowsync.e2e.fixture.Cli;
import io.rowsync.e2e.fixture.Pipeline;
import io.rowsync.e2e.fixture.Project;
import io.rowsync.e2e.fixture.Shared;
import io.rowsync.stack.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example pipeline file is put to work, edited, and removed. */
class SecondDayIT {
  private static final String FILE = "shop.yaml";
  private static final String STORE = "    store:\n";
  private static final String KETTLE = "{\"term\":{\"name\":\"Steel kettle\"}}";

  @TempDir Path folder;

  private Pipeline pipeline;
  private Cli cli;
  private String yaml;

  @BeforeEach
  void pointTheExampleAtTheServers(Pipeline given) throws IOException {
    pipeline = given;
    pipeline.sql().execute(Files.readString(Project.HOME.resolve("config/shop.sql")));
    cli = new Cli(folder);
    Files.copy(Project.HOME.resolve("config/open-stores.sql"), folder.resolve("open-stores.sql"));
    yaml = Files.readString(Project.HOME.resolve("config/" + FILE));
    edit("name: shop", "name: " + pipeline.name());
    edit("jdbc:mysql://mysql:3306/shop", pipeline.database().url(pipeline.name()));
    edit("user: rowsync", "user: " + Database.READER);
    edit("${env:DB_PASSWORD}", Json.write(pipeline.database().password()));
    edit("http://elasticsearch:9200", pipeline.elasticsearch().url());
  }

  @Test
  void deployFollowsTheFileAndRemoveUndoesIt() throws Exception {
    pipeline.useOwnWorker(spec -> spec);
    cli.env("ROWSYNC_CONNECT_URL", pipeline.worker().url());
    edit("kafka:9092", Shared.broker().bootstrapServers());
    edit("sink:\n", "  topic.partitions: 2\n  tasks.max: 4\nsink:\n");
    pipeline
        .search()
        .http()
        .put(
            "/" + pipeline.index("store"),
            Json.parse("{\"mappings\":{\"properties\":{\"city\":{\"type\":\"keyword\"}}}}"));

    assertThat(cli.run("deploy", ".").succeeded()).contains(about("product", "Is created."));
    pipeline.awaitCount("product", 3);
    pipeline.awaitCount("store", 2);

    aDryRunNamesMistakes();
    oneIndexIsRebuiltAndTheUsersOwnIsNot();
    aChangeOfTheSinkOutlivesADeployThatCannotFinishIt();
    removeTakesOnlyWhatIsThePipelines();
  }

  @Test
  void runFollowsTheSinksOwnSettingsAndRemoveEmptiesItsFolder() throws IOException {
    edit("sink:\n", "sink:\n  index.mappings.properties.name: {type: text, analyzer: simple}\n");
    assertThat(cli.run("run", FILE, "--once").succeeded()).contains("Caught up: 5 documents.");
    assertThat(folder.resolve(".rowsync/applied.json"))
        .content()
        .doesNotContain(pipeline.database().password(), "SELECT");

    killARunAsIfInASwitch();

    edit("{type: text, analyzer: simple}", "{type: keyword}");
    removeTheStores();
    assertThat(cli.run("run", FILE, "--once").succeeded())
        .containsSubsequence(
            "A reindex was interrupted.",
            "store: Is removed. Kept",
            about("product", "That takes a reindex, during which"),
            pipeline.index("product") + " is now an alias",
            "Caught up: 3 documents.");
    assertThat(pipeline.search().search(pipeline.index("product"), KETTLE)).containsOnlyKeys("1");

    assertThat(
            pipeline
                .search()
                .http()
                .get("/" + pipeline.index("store") + "/_settings")
                .findValues("blocks"))
        .isEmpty();

    aSinkThatDoesNotRunKeepsItsIndexAndItsTopic();

    edit(pipeline.database().url(pipeline.name()), "${env:NO_LONGER_SET}");
    assertThat(cli.run("remove", FILE, "other.json", "--delete-indices", "--yes").succeeded())
        .contains(
            "delete  offsets    " + pipeline.name() + "-source",
            "delete  group      connect-" + pipeline.name() + "-sink",
            "delete  topic      " + pipeline.topic("store"));
    assertThat(indices()).isEmpty();
    assertThat(cli.run("remove", FILE).succeeded()).contains("There is nothing to remove.");
  }

  private void killARunAsIfInASwitch() throws IOException {
    try (Cli.Running run = cli.start("run", FILE)) {
      run.awaitOutput("Following changes");
      cli.run("reindex", FILE, "--no-switch").succeeded();
      run.kill();
    }
    pipeline
        .search()
        .http()
        .put(
            "/" + pipeline.index("store") + "/_settings",
            Json.parse("{\"index.blocks.write\":true}"));
  }

  private void aSinkThatDoesNotRunKeepsItsIndexAndItsTopic() {
    ConnectorConfig other =
        pipeline
            .sink()
            .named("other")
            .without("topics.regex")
            .with("topics", pipeline.topic("store"))
            .with("index", pipeline.index("product"));
    cli.write("other.json", Json.write(other));
    cli.run("run", "other.json", "--once");

    cli.write(FILE, yaml.replace("{type: keyword}", "{type: text}"));
    assertThat(cli.run("run", FILE, "--dry-run").out())
        .contains(
            about("product", "That takes a reindex, which is not made unasked: other also writes"));
    assertThat(cli.run("remove", FILE, "--dry-run").succeeded())
        .contains(
            "keep    topic      " + pipeline.topic("store") + ": the group connect-other uses it");
  }

  private void aDryRunNamesMistakes() {
    cli.write(FILE, yaml.replace(STORE, mapping("name", "keywrod") + STORE));
    assertThat(cli.run("deploy", FILE, "--dry-run").failed(2))
        .contains("shop.yaml, line 25", "keywrod");

    cli.write(FILE, yaml.replace("p.price", "p.prise"));
    assertThat(cli.run("deploy", FILE).failed(2)).contains("shop.yaml, line 14: ", "prise");

    cli.write(FILE, yaml.replace("AS brand", "AS _version"));
    assertThat(cli.run("deploy", FILE).failed(2)).contains("'_version'", "documents.product.query");

    cli.write(FILE, yaml + "  topics.regex: nothing\n");
    Cli.Result idle = cli.run("deploy", FILE, "--dry-run");
    assertThat(idle.exitCode()).isEqualTo(1);
    assertThat(idle.err()).contains("line 34: topics.regex matches no topic");
  }

  private void oneIndexIsRebuiltAndTheUsersOwnIsNot() {
    edit("AS brand", "AS brand, p.brand_id");
    edit(STORE, mapping("name", "keyword") + STORE + mapping("city", "text"));

    Cli.Result deployed = cli.run("deploy", FILE);

    assertThat(deployed.exitCode()).as("%s", deployed).isEqualTo(1);
    assertThat(deployed.out())
        .containsSubsequence(
            "product: Its query or its rules have changed.",
            about("product", "Gains brand_id."),
            about("product", "That takes a reindex, during which"),
            about("store", "That takes a reindex, which is not made unasked: city came"),
            "-source: updated",
            pipeline.index("product") + " is now an alias");
    assertThat(pipeline.search().search(pipeline.index("product"), KETTLE)).containsOnlyKeys("1");
    assertThat(pipeline.search().mapping(pipeline.index("store")).at("/city/type").asText())
        .isEqualTo("keyword");

    cli.write(FILE, yaml.replace(mapping("name", "keyword"), ""));
    assertThat(cli.run("deploy", FILE, "--dry-run").out())
        .contains(
            about("product", "Field 'name' is mapped {\"type\":\"keyword\"}, which"),
            about("product", "That takes a reindex, during which"));

    removeTheStores();
    assertThat(cli.run("deploy", FILE).succeeded())
        .contains("store: Is removed. Kept", "the index " + pipeline.index("store") + ".")
        .doesNotContain("reindex");
    assertThat(pipeline.search().count(pipeline.index("store"))).isEqualTo(2);
  }

  private void aChangeOfTheSinkOutlivesADeployThatCannotFinishIt() {
    String sink = ConnectClient.path(pipeline.name() + "-sink");
    pipeline
        .search()
        .http()
        .put(
            "/" + pipeline.index("product") + "/_mapping",
            Json.parse("{\"properties\":{\"note\":{\"type\":\"keyword\"}}}"));
    pipeline
        .connect()
        .update(
            pipeline
                .connect()
                .config(pipeline.name() + "-sink")
                .orElseThrow()
                .with("index.mappings", "{\"properties\":{\"note\":{\"type\":\"keyword\"}}}"));
    pipeline.connect().request("PUT", sink + "/pause", null);
    pipeline
        .await()
        .until(
            () ->
                pipeline
                    .connect()
                    .status(pipeline.name() + "-sink")
                    .at("/connector/state")
                    .asText()
                    .equals("PAUSED"));
    edit("sink:\n", "sink:\n  index.mappings.properties.note: {type: text}\n");

    assertThat(cli.run("deploy", FILE).err()).contains("is not reindexed yet");

    assertThat(cli.run("deploy", FILE, "--dry-run").out())
        .contains(about("product", "That takes a reindex, during which"), "-sink: unchanged");
  }

  private void removeTakesOnlyWhatIsThePipelines() throws Exception {
    try (var producer = pipeline.topics().producer()) {
      producer.send(new ProducerRecord<>(pipeline.topic("theirs"), new byte[1], new byte[1])).get();
    }
    String group = "connect-" + pipeline.name() + "-sink";

    assertThat(cli.run("remove", FILE, "--delete-indices").failed(2)).contains("give --yes");
    assertThat(cli.run("remove", FILE, "--yes").succeeded())
        .contains(
            "delete  group      " + group,
            "delete  layout     " + pipeline.topic("product"),
            "keep    index      " + pipeline.index("store"));

    assertThat(pipeline.connect().names()).isEmpty();
    try (Admin admin = pipeline.topics().admin()) {
      pipeline
          .await()
          .untilAsserted(
              () ->
                  assertThat(admin.listTopics().names().get())
                      .filteredOn(topic -> topic.startsWith(pipeline.topic("")))
                      .containsOnly(pipeline.topic("theirs")));
      assertThat(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get())
          .isEmpty();
    }
    assertThat(pipeline.search().count(pipeline.index("product"))).isEqualTo(3);
    assertThat(indices().toString()).doesNotContain(".rowsync-");

    // Now it is an index that only has the name, as another program's might.
    assertThat(cli.run("remove", FILE, "--delete-indices", "--yes").succeeded())
        .contains("nothing shows that this sink wrote it", "There is nothing to remove.");
    assertThat(pipeline.search().count(pipeline.index("product"))).isEqualTo(3);
  }

  private void removeTheStores() {
    edit(
        yaml.substring(
            yaml.indexOf(STORE),
            yaml.indexOf("location: geo_point") + "location: geo_point".length()),
        "");
  }

  private JsonNode indices() {
    return pipeline.search().http().get("/" + pipeline.index("*") + "?expand_wildcards=all");
  }

  private String about(String document, String sentence) {
    return "Index " + pipeline.index(document) + ": " + sentence;
  }

  private static String mapping(String field, String type) {
    return "      mappings.properties.%s: {type: %s}\n".formatted(field, type);
  }

  private void edit(String old, String replacement) {
    assertThat(yaml).containsOnlyOnce(old);
    yaml = yaml.replace(old, replacement);
    cli.write(FILE, yaml);
  }
}
