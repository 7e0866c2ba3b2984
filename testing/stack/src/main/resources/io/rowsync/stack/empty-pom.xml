<?xml version="1.0" encoding="UTF-8"?>
<!-- Keeps a download from running in whatever project the current folder holds. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.rowsync</groupId>
  <artifactId>download</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
</project>
