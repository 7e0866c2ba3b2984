package io.rowsync.stack;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * An installed Elasticsearch or OpenSearch.
 *
 * @param program the name of its launcher and of its settings file
 * @param variables how the names of its environment variables start
 */
record SearchInstall(Path home, String program, String variables) {
  private static final String OPENSEARCH = "OpenSearch ";

  static boolean isOpenSearch(String version) {
    return version.startsWith(OPENSEARCH);
  }

  static String name(String version) {
    return isOpenSearch(version) ? version : "Elasticsearch " + version;
  }

  static SearchInstall of(String version) {
    return isOpenSearch(version)
        ? openSearch(version.substring(OPENSEARCH.length()))
        : elasticsearch(version);
  }

  private static SearchInstall openSearch(String version) {
    String home = "package/libexec/opensearch";
    Path entry =
        Cache.entry(
            "opensearch-knn-" + version,
            OPENSEARCH + version + " with micromamba and Maven",
            folder -> {
              Conda.unpack("opensearch", version, folder.resolve("package"));
              Maven.unpack(
                  "org.opensearch.plugin:opensearch-knn:" + version + ".0:zip",
                  folder.resolve(home).resolve("plugins/opensearch-knn"));
            });
    return new SearchInstall(entry.resolve(home), "opensearch", "OPENSEARCH_");
  }

  private static SearchInstall elasticsearch(String version) {
    String name = "elasticsearch-" + version;
    Path entry =
        Cache.entry(
            name,
            name(version) + " with Maven",
            folder -> {
              Maven.unpack(
                  "org.elasticsearch.distribution.integ-test-zip:elasticsearch:" + version + ":zip",
                  folder);
              if (version.startsWith("7.")) {
                Path module = folder.resolve(name).resolve("modules/parent-join");
                Maven.copy("org.elasticsearch.plugin:parent-join-client:" + version, module);
                Files.writeString(
                    module.resolve("plugin-descriptor.properties"),
                    Host.resource("parent-join.properties").formatted(version));
              }
            });
    return new SearchInstall(entry.resolve(name), "elasticsearch", "ES_");
  }
}
