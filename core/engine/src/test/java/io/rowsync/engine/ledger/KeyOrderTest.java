package io.rowsync.engine.ledger;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyOrderTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "-100 -20 -19 0 9 10 100",
        "1 10 100 2 20",
        "apple Banana cherry Date",
        "Banana Date apple cherry",
        "1:9 1:10 2:1 10:1",
        "2:apple 2:Banana 10:apple",
        "0a1 1ff 9c0 a00 f0f",
        "ffffffff-0000-4000-8000-000000000001 00000000-0000-4000-8000-000000000002"
      })
  void theOrderOfAPageIsRecognised(String page) {
    List<String> keys = List.of(page.split(" ", -1));
    List<String> shuffled = new ArrayList<>(keys);
    Collections.reverse(shuffled);
    shuffled.sort(KeyOrder.of(keys));
    assertThat(shuffled).isEqualTo(keys);
  }

  /** The maps lose entries under an order that is not total. */
  @ParameterizedTest
  @EnumSource
  void anyKeysHaveOneOrder(KeyOrder order) {
    Random random = new Random(1);
    List<String> keys =
        Stream.generate(
                () ->
                    random
                        .ints(random.nextInt(6), 0, 8)
                        .mapToObj(i -> "019-:aAb".substring(i, i + 1))
                        .collect(joining()))
            .limit(1500)
            .distinct()
            .sorted(order)
            .toList();
    for (int i = 0; i < keys.size(); i++) {
      String key = keys.get(i);
      assertThat(keys.subList(i + 1, keys.size()))
          .allMatch(later -> order.compare(key, later) < 0 && order.compare(later, key) > 0);
    }
  }
}
