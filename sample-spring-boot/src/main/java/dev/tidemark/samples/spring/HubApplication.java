package dev.tidemark.samples.spring;

import dev.tidemark.api.Retention;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.http.Authenticator;
import dev.tidemark.http.SyncEndpoint;
import dev.tidemark.http.SyncServlet;
import dev.tidemark.micrometer.ReplicaMetrics;
import java.time.Duration;
import javax.sql.DataSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.SchedulingConfigurer;

/** A Spring Boot application whose database is a hub. Members sync with {@code /sync}. */
@SpringBootApplication
@EnableScheduling
public class HubApplication {
  /** Runs the sample. */
  public static void main(String[] args) {
    SpringApplication.run(HubApplication.class, args);
  }

  // The tables must exist before they are served, whether a script, Flyway or Liquibase makes them.
  @Bean
  @DependsOnDatabaseInitialization
  SyncProvider hub(DataSource dataSource) {
    return H2SyncProvider.of(dataSource);
  }

  @Bean
  ServletRegistrationBean<SyncServlet> sync(SyncProvider hub, @Value("${hub.token}") String token) {
    SyncEndpoint endpoint =
        SyncEndpoint.builder(hub)
            .scope(Scope.builder("notes").tables("note").build())
            .authenticator(Authenticator.bearerToken(token))
            .build();
    return new ServletRegistrationBean<>(new SyncServlet(endpoint), "/sync/*");
  }

  @Bean
  ReplicaMetrics hubMetrics(SyncProvider hub) {
    return ReplicaMetrics.of(hub);
  }

  @Bean
  SchedulingConfigurer dailyCleanup(SyncProvider hub) {
    return tasks ->
        tasks.addFixedDelayTask(() -> hub.cleanUp(Retention.DEFAULT), Duration.ofDays(1));
  }
}
