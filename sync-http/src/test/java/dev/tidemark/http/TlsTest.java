package dev.tidemark.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest extends Scene {
  @Test
  void syncsWithACertificateAtEachEndAndRefusesOneThatIsNotTrusted(@TempDir Path folder)
      throws Exception {
    hub.execute(ITEM, "INSERT INTO item VALUES (1, 'hub')");
    SSLContext tls = selfSigned(folder.resolve("keys.p12"));
    Authenticator byCertificate =
        credentials ->
            credentials
                .principal()
                .filter(who -> who.getName().equals("CN=shop"))
                .map(who -> Caller.named(who.getName()));
    HttpsConfigurator askingForOne =
        new HttpsConfigurator(tls) {
          @Override
          public void configure(HttpsParameters connection) {
            SSLParameters parameters = tls.getDefaultSSLParameters();
            parameters.setWantClientAuth(true);
            connection.setSSLParameters(parameters);
          }
        };
    SyncEndpoint endpoint = endpoint(ALL).authenticator(byCertificate).build();
    URI asking = closeLater(SyncServer.start(endpoint, ANY_PORT, askingForOne)).uri();
    URI notAsking = closeLater(SyncServer.start(endpoint, ANY_PORT, tls)).uri();

    assertThat(sync(HttpSyncProvider.builder(asking).sslContext(tls)).downloadedRows()).isOne();
    assertThatThrownBy(() -> sync(HttpSyncProvider.builder(notAsking).sslContext(tls)))
        .isInstanceOf(AccessDeniedException.class);
    assertThatThrownBy(() -> sync(HttpSyncProvider.builder(asking)))
        .isInstanceOfSatisfying(StoreException.class, e -> assertThat(e.isTransient()).isFalse())
        .hasMessageContaining("not trusted");
  }

  // No request is made: building a provider calls nobody.
  @ParameterizedTest
  @ValueSource(strings = {"hub.invalid", "localhost.invalid", "127.0.0.1.invalid", "192.0.2.1"})
  void credentialsDoNotGoToAnotherMachineInClearText(String host) {
    HttpSyncProvider.Builder plain = HttpSyncProvider.builder(URI.create("http://" + host + "/"));
    plain.build();

    assertThatThrownBy(() -> plain.bearerToken("s3cret").build())
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContaining("clear text")
        .hasMessageNotContaining("s3cret");
    plain.allowPlainText().build();
    HttpSyncProvider.builder(URI.create("https://" + host + "/")).bearerToken("s3cret").build();
  }

  @Test
  void refusesOtherWaysOfLeakingCredentials() {
    HttpSyncProvider.Builder builder = HttpSyncProvider.builder(URI.create("http://[::1]:1/"));
    HttpClient following =
        HttpClient.newBuilder().followRedirects(HttpClient.Redirect.NORMAL).build();

    assertThatThrownBy(() -> builder.httpClient(following)).hasMessageContaining("redirects");
    assertThatThrownBy(() -> builder.bearerToken("s3cret\n")).hasMessageNotContaining("s3cret");
    assertThatThrownBy(() -> HttpSyncProvider.builder(URI.create("https://me:s3cret@hub.invalid/")))
        .hasMessageNotContaining("s3cret");
  }

  private SyncResult sync(HttpSyncProvider.Builder remote) {
    return SyncOrchestrator.between(member.provider(), closeLater(remote.build())).synchronize(ALL);
  }

  private static SSLContext selfSigned(Path store) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(
        List.of(
            "-genkeypair -keyalg EC -dname CN=shop -ext san=ip:127.0.0.1 -storepass for-tests"
                .split(" ")));
    command.addAll(List.of("-keystore", store.toString()));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    char[] password = "for-tests".toCharArray();
    KeyStore keys = KeyStore.getInstance(store.toFile(), password);
    KeyManagerFactory own = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    own.init(keys, password);
    TrustManagerFactory trusted =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trusted.init(keys);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
    return tls;
  }
}
