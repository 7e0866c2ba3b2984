<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.rowsync</groupId>
    <artifactId>rowsync</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>rowsync-e2e</artifactId>
  <description>Tests of the built plugin in real workers, against real servers.</description>

  <dependencies>
    <!-- Only so that it is built first. Tests reach the plugin through a worker. -->
    <dependency>
      <groupId>io.rowsync</groupId>
      <artifactId>rowsync-dist</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.rowsync</groupId>
      <artifactId>rowsync-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.rowsync</groupId>
      <artifactId>rowsync-common</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- The planner, the builder and Enrich are also tested on their own, against the same databases. -->
    <dependency>
      <groupId>io.rowsync</groupId>
      <artifactId>connect-source-jdbc-poll</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.rowsync</groupId>
      <artifactId>connect-smt-enrich</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.rowsync</groupId>
      <artifactId>rowsync-stack</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>connect-api</artifactId>
      <version>${kafka.newest.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- A database that has no dialect of its own. The version is that of the ledger's MVStore. -->
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <version>2.5.252</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers-kafka</artifactId>
      <version>2.0.5</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>2.0.20</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- So that -Dtest=SomeIT runs that test and no unit tests. -->
          <test>${test}</test>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <systemPropertyVariables>
            <rowsync.home>${project.basedir}/..</rowsync.home>
            <rowsync.version>${project.version}</rowsync.version>
            <org.slf4j.simpleLogger.defaultLogLevel>error</org.slf4j.simpleLogger.defaultLogLevel>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
