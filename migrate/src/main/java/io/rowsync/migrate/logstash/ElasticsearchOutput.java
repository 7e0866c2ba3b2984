package io.rowsync.migrate.logstash;

import static java.util.Objects.requireNonNull;

import io.rowsync.migrate.input.Migration;
import io.rowsync.migrate.input.Node;
import io.rowsync.migrate.input.Place;
import io.rowsync.migrate.input.Settings;
import io.rowsync.migrate.input.TextFile;
import io.rowsync.migrate.input.Trees;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An elasticsearch output as one input's rows reach it, which gives a source and a sink. */
record ElasticsearchOutput(Settings output, JdbcInput input, Migration migration) {
  private static final Pattern URL_WITHOUT_PORT =
      Pattern.compile("^(\\w+://(?:.*@)?+(?:[^:/\\[]++|\\[[^]]*]))(?=/|$)");

  /**
   * Adds the source and the sink.
   *
   * @param written the ids of the outputs so far, by their cluster and index
   * @param indices the definitions that the user has given, by name
   */
  void addConnectors(Map<String, DocumentId> written, Map<String, Node> indices) {
    Map<String, String> keys = connection();
    readAction(keys);
    output
        .text("pipeline")
        .ifPresent(
            name ->
                keys.put(
                    "ingest.pipeline", input.event.constantText(name, output.place("pipeline"))));
    output
        .text("document_type")
        .ifPresent(
            type ->
                migration
                    .report()
                    .check(
                        output.place("document_type"),
                        "document_type is left out. The sink needs Elasticsearch 7.10 or later, which has no types."));
    String lifecycle = output.text("ilm_enabled").orElse("auto");
    // Logstash writes to the rollover alias, whatever the index is.
    if (output.text("data_stream").orElse("").equals("true")
        || lifecycle.equals("true")
        || (lifecycle.equals("auto") && output.text("ilm_rollover_alias").isPresent())) {
      throw output
          .place()
          .refuse(
              "Documents are replaced and deleted by id, so they cannot go to a data stream or an index that rolls over.");
    }
    output.refuse(
        "Only parents and children are routed: see the join keys of a document.",
        "routing",
        "parent",
        "join_field");
    output.refuse(
        "Documents are written whole, under Rowsync's own versions.",
        "script*",
        "upsert",
        "version",
        "version_type");
    output.unneeded(
        "Templates stay in the cluster as Logstash left them.",
        "manage_template",
        "template*",
        "ilm_*");
    output.unneeded(
        "The sink pools connections, passes over dead nodes, and retries for as long as it takes.",
        "sniffing*",
        "pool_max*",
        "retry_*",
        "resurrect_delay",
        "validate_after_inactivity",
        "healthcheck_path",
        "timeout",
        "workers",
        "flush_size",
        "idle_flush_time");
    output.unneeded(
        "Logstash's own affairs.",
        "id",
        "enable_metric",
        "codec",
        "ecs_compatibility",
        "silence_errors_in_log",
        "failure_type_logging_whitelist",
        "compression_level");
    Optional<String> index = output.text("index");
    output.text("document_id");
    output.finish();

    Place place = output.place("index");
    keys.put(
        "index",
        Migration.index(
            input.event.constantText(index.orElseThrow(() -> output.missing("index")), place),
            place));
    if (input.event.hasRunTime()) {
      requireNoUseOfRunTime(Optional.ofNullable(indices.get(keys.get("index"))));
    }
    keys.put("schema.ignore", "true");
    DocumentId id = DocumentId.read(output, input.event, migration.report());
    DocumentId other =
        written.putIfAbsent(keys.get("connection.url") + "/" + keys.get("index"), id);
    if (other != null) {
      shareIndex(id, other);
    }
    String name = migration.name(requireNonNull(keys.get("index")));
    input.addSource(name, id);
    migration
        .addSink(name, List.of(name))
        .setAll("", keys)
        .comment(
            "schema.ignore",
            "As under Logstash, the index's own mapping and templates decide about new fields.");
  }

  private void requireNoUseOfRunTime(Optional<Node> index) {
    Stream.concat(template().stream(), index.stream())
        .flatMap(TimestampUses::in)
        .findFirst()
        .ifPresent(use -> input.event.requireCarriedOver(Event.TIMESTAMP, use));
    if (output.text("pipeline").isPresent()) {
      migration
          .report()
          .check(
              output.place("pipeline"),
              "The ingest pipeline no longer gets @timestamp. See that it does not read it.");
    }
  }

  private Optional<Node> template() {
    Place place = output.place("template");
    Optional<String> given = output.text("template");
    Optional<Path> found = given.flatMap(path -> Statements.locate(path, place));
    if (given.isPresent() && found.isEmpty()) {
      migration
          .report()
          .check(place, "Cannot find this template. See that it does not need @timestamp.");
    }
    return found.map(path -> Trees.json(TextFile.read(path, place)));
  }

  private void shareIndex(DocumentId id, DocumentId other) {
    if (id.parts().isEmpty() || other.parts().isEmpty()) {
      throw (id.parts().isEmpty() ? id : other)
          .place()
          .refuse(
              "Several inputs fill this index, and rows with equal keys would replace each other. Add a document_id such as \"%{type}-%{id}\".");
    }
    migration
        .report()
        .check(
            id.place(),
            "Several inputs fill this index. No two of their rows may share an id, unless the action is update. rowsync preview looks for such rows.");
  }

  private Map<String, String> connection() {
    // Logstash takes port 9200 for a URL without one, also with https.
    List<String> hosts =
        output.texts("hosts").stream()
            .flatMap(list -> Stream.of(list.strip().split("\\s+")))
            .map(host -> URL_WITHOUT_PORT.matcher(host).replaceFirst("$1:9200"))
            .toList();
    boolean tls = output.flag("ssl_enabled", output.flag("ssl", false));
    Map<String, String> keys =
        migration.elasticsearch(
            hosts.isEmpty() ? List.of("127.0.0.1") : hosts,
            tls ? "https" : "http",
            output.text("user").orElse(""),
            output.secret("password"),
            output.place());
    if (!output.secret("api_key").isEmpty()) {
      keys.put(
          "connection.api.key",
          migration
              .passwords()
              .reference(
                  "ES_API_KEY",
                  output.secret("api_key"),
                  "the API key at " + output.place("api_key")));
    }
    output.pairs("custom_headers").forEach((name, value) -> migration.addHeader(keys, name, value));
    if (output.flag("http_compression", false)) {
      keys.put("connection.compression", "true");
    }
    List<Node> authorities = output.node("ssl_certificate_authorities", "cacert").items();
    if (authorities.size() > 1) {
      throw authorities.get(1).place().refuse("Put the authorities' certificates into one file.");
    }
    authorities.forEach(path -> migration.addAuthority(keys, output.text(path), path.place()));
    if (!output.flag("ssl_certificate_verification", true)
        || output.text("ssl_verification_mode").orElse("").equals("none")) {
      migration
          .report()
          .check(
              output.place(),
              "The sink always verifies certificates. Name the authority in elastic.https.ssl.truststore.location.");
    }
    output.refuse(
        "Remove it, and set the sink's elastic.https.ssl.* keys afterwards.",
        "ssl_*",
        "truststore*",
        "keystore*");
    output.refuse("Remove it, and set the sink's proxy.* keys afterwards.", "proxy");
    output.refuse(
        "Give the cluster's URL in hosts, with user and password.",
        "cloud_id",
        "cloud_auth",
        "host",
        "port",
        "path");
    return keys;
  }

  private void readAction(Map<String, String> keys) {
    Place place = output.place("action");
    String action = input.event.constantText(output.text("action").orElse("index"), place);
    boolean upserts = output.flag("doc_as_upsert", false);
    if (action.equals("update") && upserts) {
      keys.put("write.method", "upsert");
    } else if (!action.equals("index")) {
      throw place.refuse(
          "The action "
              + action
              + " cannot be carried over. The sink indexes, or updates with doc_as_upsert, and deletes the rows that the statement no longer returns.");
    }
  }
}
