package io.rowsync.elasticsearch;

import co.elastic.clients.elasticsearch._types.ExpandWildcard;
import co.elastic.clients.elasticsearch.core.SearchShardsRequest;
import co.elastic.clients.elasticsearch.indices.CloneIndexRequest;
import co.elastic.clients.elasticsearch.indices.CreateDataStreamRequest;
import co.elastic.clients.elasticsearch.indices.CreateIndexRequest;
import co.elastic.clients.elasticsearch.indices.DeleteIndexRequest;
import co.elastic.clients.elasticsearch.indices.GetAliasRequest;
import co.elastic.clients.elasticsearch.indices.GetIndexRequest;
import co.elastic.clients.elasticsearch.indices.GetIndexTemplateRequest;
import co.elastic.clients.elasticsearch.indices.GetIndicesSettingsRequest;
import co.elastic.clients.elasticsearch.indices.GetMappingRequest;
import co.elastic.clients.elasticsearch.indices.GetTemplateRequest;
import co.elastic.clients.elasticsearch.indices.PutIndicesSettingsRequest;
import co.elastic.clients.elasticsearch.indices.PutMappingRequest;
import co.elastic.clients.elasticsearch.indices.RefreshRequest;
import co.elastic.clients.elasticsearch.indices.UpdateAliasesRequest;
import co.elastic.clients.json.JsonData;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The calls on indices and their aliases, mappings and settings. A name may be an alias or a
 * pattern. Mappings and settings are sent as given, since the typed model lacks what OpenSearch and
 * plugins add. Settings come back with flat names, such as {@code index.uuid}.
 */
public final class IndexApi {
  private static final String FILTER = "filter_path";
  private static final String TEMPLATE_PATTERNS = "**.name,**.index_patterns";
  private static final Duration CLONE_TIMEOUT = Duration.ofSeconds(60);

  private final Cluster cluster;

  IndexApi(Cluster cluster) {
    this.cluster = cluster;
  }

  /** The aliases, mappings and settings of each index. */
  public Reply get(String name) {
    return cluster.send(
        GetIndexRequest._ENDPOINT, GetIndexRequest.of(r -> r.index(name).flatSettings(true)));
  }

  /** The definition has the members {@code settings} and {@code mappings}. */
  public Reply create(String name, JsonNode definition) {
    var request = CreateIndexRequest.of(r -> r.index(name));
    return cluster.send(
        Call.withoutBody(CreateIndexRequest._ENDPOINT, request).withBody(definition));
  }

  public Reply delete(String name) {
    return cluster.send(DeleteIndexRequest._ENDPOINT, DeleteIndexRequest.of(r -> r.index(name)));
  }

  /** The source must be blocked for writes. The clone is not. */
  public Reply clone(String source, String target) {
    var request =
        CloneIndexRequest.of(
            r ->
                r.index(source)
                    .target(target)
                    .timeout(TypedJson.time(CLONE_TIMEOUT))
                    .settings("index.blocks.write", JsonData.of(NullNode.getInstance())));
    return cluster.send(CloneIndexRequest._ENDPOINT, request);
  }

  public Reply refresh(String name) {
    return cluster.send(RefreshRequest._ENDPOINT, RefreshRequest.of(r -> r.index(name)));
  }

  /** Where each copy of each shard is. */
  public Reply shards(String name) {
    return cluster.send(
        SearchShardsRequest._ENDPOINT,
        SearchShardsRequest.of(r -> r.index(name).ignoreUnavailable(true)));
  }

  /** A pattern that matches nothing answers 404. */
  public Reply mappings(String name) {
    return cluster.send(
        GetMappingRequest._ENDPOINT,
        GetMappingRequest.of(r -> r.index(name).allowNoIndices(false)));
  }

  public Reply putMapping(String name, JsonNode mapping) {
    var request = PutMappingRequest.of(r -> r.index(name));
    return cluster.send(Call.withoutBody(PutMappingRequest._ENDPOINT, request).withBody(mapping));
  }

  /** Those of the keys that each index has set. */
  public Reply settings(String name, String... keys) {
    return settings(name, keys, r -> r);
  }

  /** The same, where a pattern matches only open indices, and with the defaults of the others. */
  public Reply settingsOfOpen(String name, String... keys) {
    return settings(name, keys, r -> r.expandWildcards(ExpandWildcard.Open).includeDefaults(true));
  }

  /** The same as {@link #settings}, where a pattern matches hidden indices too. */
  public Reply settingsOfAll(String name, String... keys) {
    return settings(name, keys, r -> r.expandWildcards(ExpandWildcard.All));
  }

  private Reply settings(
      String name, String[] keys, UnaryOperator<GetIndicesSettingsRequest.Builder> options) {
    var request =
        GetIndicesSettingsRequest.of(
            r -> options.apply(r.index(name).name(List.of(keys)).flatSettings(true)));
    return cluster.send(GetIndicesSettingsRequest._ENDPOINT, request);
  }

  /** A null value resets its setting. */
  public Reply putSettings(String name, JsonNode settings) {
    return putSettings(name, settings, null);
  }

  /** Leaves alone each setting that the index already has. */
  public Reply putSettingsIfAbsent(String name, JsonNode settings) {
    return putSettings(name, settings, true);
  }

  private Reply putSettings(String name, JsonNode settings, @Nullable Boolean preserve) {
    var request =
        PutIndicesSettingsRequest.of(
            r -> r.index(name).preserveExisting(preserve).settings(none -> none));
    return cluster.send(
        Call.withoutBody(PutIndicesSettingsRequest._ENDPOINT, request).withBody(settings));
  }

  /** Each index behind the name, with its aliases. */
  public Reply aliasesOf(String name) {
    return cluster.send(GetAliasRequest._ENDPOINT, GetAliasRequest.of(r -> r.index(name)));
  }

  /** The aliases that match a pattern, by index. */
  public Reply aliasesNamed(String pattern) {
    return cluster.send(GetAliasRequest._ENDPOINT, GetAliasRequest.of(r -> r.name(pattern)));
  }

  /** Makes all the changes or none. */
  public Reply updateAliases(AliasActions actions) {
    var request = UpdateAliasesRequest.of(r -> r);
    return cluster.send(
        Call.withoutBody(UpdateAliasesRequest._ENDPOINT, request).withBody(actions.body()));
  }

  /** The data stream of each index behind the name that belongs to one. */
  public Reply dataStreamsOf(String name) {
    var request = GetIndexRequest.of(r -> r.index(name));
    return cluster.send(Call.of(GetIndexRequest._ENDPOINT, request).with(FILTER, "*.data_stream"));
  }

  public Reply createDataStream(String name) {
    return cluster.send(
        CreateDataStreamRequest._ENDPOINT, CreateDataStreamRequest.of(r -> r.name(name)));
  }

  /** The templates that apply to an index of one name, and not to one of the other. */
  public List<String> templatesLost(String name, String other) {
    return templatePatterns().entrySet().stream()
        .filter(
            template -> matches(template.getValue(), name) && !matches(template.getValue(), other))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  private static boolean matches(JsonNode globs, String name) {
    return globs
        .valueStream()
        .anyMatch(glob -> name.matches(Pattern.quote(glob.asText()).replace("*", "\\E.*\\Q")));
  }

  /** The array of patterns of each template, composable or legacy. None without the privilege. */
  @SuppressWarnings("deprecation") // Legacy templates still apply.
  public Map<String, JsonNode> templatePatterns() {
    Map<String, JsonNode> patterns = new HashMap<>();
    Call composable =
        Call.of(GetIndexTemplateRequest._ENDPOINT, GetIndexTemplateRequest.of(r -> r));
    for (JsonNode template :
        cluster.send(composable.with(FILTER, TEMPLATE_PATTERNS)).json().path("index_templates")) {
      patterns.put(template.path("name").asText(), template.at("/index_template/index_patterns"));
    }
    Call legacy = Call.of(GetTemplateRequest._ENDPOINT, new GetTemplateRequest.Builder().build());
    cluster
        .send(legacy.with(FILTER, TEMPLATE_PATTERNS))
        .json()
        .forEachEntry((name, template) -> patterns.put(name, template.path("index_patterns")));
    return patterns;
  }
}
