<configuration>
  <appender name="file" class="ch.qos.logback.core.FileAppender">
    <file>target/test${selective.fork:-}.log</file>
    <append>false</append>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level [%.30thread] %logger{25} %msg%n%ex{8}</pattern>
    </encoder>
  </appender>
  <logger name="io.github.camelselective" level="INFO"/>
  <!-- These clients and brokers warn of every retry while they start and stop. -->
  <logger name="kafka" level="ERROR"/>
  <logger name="state.change.logger" level="ERROR"/>
  <logger name="org.apache.kafka" level="ERROR"/>
  <logger name="org.apache.rocketmq" level="ERROR"/>
  <logger name="software.amazon.awssdk" level="ERROR"/>
  <logger name="io.nats" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="file"/>
  </root>
</configuration>
