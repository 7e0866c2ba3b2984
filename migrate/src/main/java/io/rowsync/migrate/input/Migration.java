package io.rowsync.migrate.input;

import static java.util.stream.Collectors.joining;

import io.rowsync.migrate.generate.Choices;
import io.rowsync.migrate.generate.Connector;
import io.rowsync.migrate.generate.Login;
import io.rowsync.migrate.generate.Passwords;
import io.rowsync.sink.inspect.SinkSettings;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** One run of the import: what the user asked for, and what has come of it so far. */
public final class Migration {
  /** Keeps the topics apart from any others that are named like the indices. */
  public static final String TOPIC_PREFIX = "rowsync.";

  private final Choices choices;
  private final Map<String, String> environment;
  private final Report report = new Report();
  private final Passwords passwords = new Passwords();
  private final List<Connector> connectors = new ArrayList<>();
  private final Set<String> names = new HashSet<>();

  public Migration(Choices choices, Map<String, String> environment) {
    this.choices = choices;
    this.environment = environment;
  }

  public Report report() {
    return report;
  }

  public Passwords passwords() {
    return passwords;
  }

  public List<Connector> connectors() {
    return connectors;
  }

  Map<String, String> environment() {
    return environment;
  }

  public Settings settings(Node block) {
    return new Settings(block, this);
  }

  /** A name for connectors and a topic that no others of this run have. */
  public String name(String wanted) {
    return Connector.claim(Connector.plainName(wanted), names);
  }

  public Connector add(Connector connector) {
    connectors.add(connector);
    return connector;
  }

  public Connector addSource(String name, Login database, Place place, String usualCapture) {
    String capture = choices.capture().orElse(usualCapture);
    if (capture.equals("binlog")) {
      report.check(
          place,
          "To read the binlog, this user needs REPLICATION SLAVE and REPLICATION CLIENT. With only SELECT, import again with --capture poll.");
    }
    return add(Connector.source(name, choices.kafka()))
        .setAll("", database.sourceKeys(passwords, "at " + place))
        .set("capture", capture)
        .comment(
            "capture",
            choices.capture().isPresent()
                ? "As --capture asked."
                : "The way in which the old tool noticed changes.")
        .set("topic.prefix", TOPIC_PREFIX)
        .comment("topic.prefix", "Keeps the topics apart from those of other programs.");
  }

  /** The topics are named without their prefix. */
  public Connector addSink(String name, Collection<String> topics) {
    return add(
        Connector.sink(
            name,
            topics.stream()
                .map(topic -> (TOPIC_PREFIX + topic).replace(".", "\\."))
                .collect(joining("|"))));
  }

  /** Any header may be a credential, so its value goes into the environment. */
  public void addHeader(Map<String, String> keys, String name, Node value) {
    String variable = "ES_HEADER_" + name.toUpperCase(Locale.ROOT).replaceAll("\\W", "_");
    keys.put(
        "connection.header." + name,
        passwords.reference(
            variable, Settings.asReference(value.literal()), "the header at " + value.place()));
  }

  public void addAuthority(Map<String, String> keys, String pemFile, Place place) {
    keys.put("elastic.https.ssl.truststore.type", "PEM");
    keys.put("elastic.https.ssl.truststore.location", pemFile);
    report.check(place, pemFile + " must be on every worker.");
  }

  public Login database(String url, String user, String password, Place place) {
    if (!url.matches("(?is)\\s*jdbc:(mysql|mariadb|postgresql):.*")) {
      throw place.refuse(
          "Queries run on MySQL, MariaDB and PostgreSQL. Write the URL as jdbc:mysql://HOST:3306/DATABASE.");
    }
    return pinned(place, () -> Login.of(url, user, password));
  }

  public boolean replacesNodes() {
    return !choices.elasticsearch().isEmpty();
  }

  /** The connection keys of a sink or a reader. */
  public Map<String, String> elasticsearch(
      List<String> nodes, String scheme, String user, String password, Place place) {
    Login old = pinned(place, () -> Login.ofNodes(nodes, scheme, user, password));
    Login login =
        replacesNodes()
            ? pinned(
                place,
                () -> Login.ofNodes(choices.elasticsearch(), scheme, old.user(), old.password()))
            : old;
    return login.elasticsearchKeys(passwords, "at " + place);
  }

  /** The zone of the old tool's machine. Where that is a guess, the report says so. */
  public ZoneId zone(Place place, String tool) {
    ZoneId given = choices.zone();
    if (given != null) {
      return given;
    }
    ZoneId here = ZoneId.systemDefault();
    report.check(
        place,
        "Dates depend on the time zone of "
            + tool
            + "'s machine, taken to be "
            + here
            + ". If it is another, import again with --timezone.");
    return here;
  }

  /** The zone that the driver was told to read DATETIME values in. */
  public static Optional<ZoneId> zoneOf(Login database, Place place) {
    return database
        .option("connectionTimeZone")
        .or(() -> database.option("serverTimezone"))
        .filter(zone -> !zone.equalsIgnoreCase("LOCAL"))
        .map(zone -> parseZone(zone.replace(' ', '+'), place));
  }

  public static ZoneId parseZone(String zone, Place place) {
    try {
      return ZoneId.of(zone, ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw place.refuse("'" + zone + "' is no time zone. Write one such as Asia/Shanghai.");
    }
  }

  /** Checks a name that the sink is to write to. */
  public static String index(String name, Place place) {
    if (!SinkSettings.isValidIndexName(name)) {
      throw place.refuse(
          "Elasticsearch takes no index called '" + name + "'. Use lower case, and no spaces.");
    }
    return name;
  }

  private static Login pinned(Place place, Supplier<Login> reading) {
    try {
      return reading.get();
    } catch (IllegalArgumentException e) {
      throw place.refuse(String.valueOf(e.getMessage()));
    }
  }
}
