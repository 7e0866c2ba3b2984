# A Kafka Connect worker with the Rowsync plugin. From the project's root:
#   mvn -DskipTests package
#   docker build -f docker/Dockerfile -t rowsync-connect .
FROM apache/kafka:4.4.0

COPY dist/target/rowsync-connect.jar /opt/rowsync/plugins/
COPY docker/worker.properties /opt/rowsync/

ENV CONNECT_BOOTSTRAP_SERVERS=kafka:9092 \
    CONNECT_GROUP_ID=rowsync \
    CONNECT_REPLICATION_FACTOR=-1 \
    LOG_DIR=/tmp/connect-logs

EXPOSE 8083
CMD ["/opt/kafka/bin/connect-distributed.sh", "/opt/rowsync/worker.properties"]
