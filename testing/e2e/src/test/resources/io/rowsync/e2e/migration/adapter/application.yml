server:
  port: 8081
canal.conf:
  mode: tcp
  canalServerHost: localhost:11111
  syncBatchSize: 800
  timeout:
  srcDataSources:
    shopDS:
      url: jdbc:mysql://localhost:3306/shop?useUnicode=true
      username: reader
      password: change-me
  canalAdapters:
  - instance: shop
    groups:
    - groupId: main
      outerAdapters:
      - name: logger
      - name: es7
        key: search
        hosts: localhost:9200   # 集群地址
        properties:
          mode: rest
          cluster.name: search
