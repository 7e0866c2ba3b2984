package io.rowsync.migrate.generate;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SecretNamesTest {
  @Test
  void knowsSecretsInAnySpelling() {
    String names =
        """
        user_pass USER_PASS userPass userpass pass passhash pass_hash pwd PWD loginPwd userpwd pw pw_hash
        passwd PassWord password2 encrypted_password password_digest password_hint passphrase salt Salt
        pass_salt passwordSalt user_activation_key ActivationKey api_key apiKey APIKey apikey API_KEY_HASH
        secret clientSecret secret_key secretKey otp_secret private_key accessKey token authtoken
        remember_token refreshToken token_hash session_tokens session_key reset_code recovery_codes
        SecurityStamp security_answer remember_digest otp pin cvv credentials 密码 sslpassword
        """;
    assertThat(names.strip().split("\\s+")).allMatch(SecretNames::isSecret);
  }

  @Test
  void passesHarmlessNames() {
    String names =
        """
        passenger compass bypass passport passed pass_rate boarding_pass basalt salty salt_content key
        primary_key meta_key sort_key public_key keywords monkey checksum file_hash sha256 hash secretary
        tokenizer token_type token_id api_key_id password_changed_at has_password passwordAlgorithm
        spin shipping country_code zip_code author footprint allowPublicKeyRetrieval
        """;
    assertThat(names.strip().split("\\s+")).noneMatch(SecretNames::isSecret);
  }
}
