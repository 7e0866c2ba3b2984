package io.rowsync.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeUrlsTest {
  @Test
  void urlsAreReadAsPeopleTypeThem() {
    var config =
        new ConnectionConfig(Map.of("connection.url", " HTTP://es_1:9200/ , https://[::1],"));

    assertThat(config.nodes())
        .map(URI::toString)
        .containsExactly("HTTP://es_1:9200", "https://[::1]");
  }
}
