<?xml version="1.0" encoding="UTF-8"?>
<!-- The layout of a Confluent Hub component archive. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>plugin</id>
  <formats>
    <format>zip</format>
  </formats>
  <files>
    <file>
      <source>src/hub/manifest.json</source>
      <filtered>true</filtered>
    </file>
    <file>
      <source>${project.build.directory}/rowsync-connect.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>${project.basedir}/../config</directory>
      <outputDirectory>etc</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>${project.build.outputDirectory}/META-INF/licenses</directory>
      <outputDirectory>doc/licenses</outputDirectory>
    </fileSet>
  </fileSets>
</assembly>
