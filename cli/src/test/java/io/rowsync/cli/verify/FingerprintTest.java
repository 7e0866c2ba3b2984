package io.rowsync.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowsync.elasticsearch.Reply;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FingerprintTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | {"a":1,"b":{"c":2,"d":3}}  | { "b": {"d": 3, "c": 2}, "a": 1 }
          true  | {"a":[42.50,100,0.0]}      | {"a":[42.5,1E2,-0]}
          true  | {"a":"é/"}                 | {"a":"\\u00e9\\/"}
          false | {"a":1,"b":2}              | {"a":2,"b":1}
          false | {"a":[1,2]}                | {"a":[2,1]}
          false | {"a":[[1],2]}              | {"a":[[1,2]]}
          false | {"a":1}                    | {"a":"1"}
          false | {"a":1}                    | {"a":10}
          false | {"a":1}                    | {"a":[1]}
          false | {"a":true}                 | {"a":false}
          false | {"a":null}                 | {}
          false | {"a":[]}                   | {"a":{}}
          false | {"a":9007199254740993}     | {"a":9007199254740992}
          false | {"a":1234567890123456.78}  | {"a":1234567890123456.79}
          """)
  void theHashAndTheCloserLookAgreeOnValues(boolean equal, String one, String other)
      throws IOException {
    byte[] wanted = other.getBytes(UTF_8);

    assertThat(Fingerprint.OF_VALUE.of(one.getBytes(UTF_8)) == Fingerprint.OF_VALUE.of(wanted))
        .isEqualTo(equal);
    assertThat(Content.REPLACED.differences(Reply.JSON.readTree(one), wanted).isEmpty())
        .isEqualTo(equal);
  }
}
