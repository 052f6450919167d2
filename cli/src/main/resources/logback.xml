<configuration>
  <!-- Standard output is kept for results. Exceptions are shown without their stack frames. -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%-5level %logger{0}: %msg%n%ex{0}</pattern>
    </encoder>
  </appender>

  <logger name="org.apache" level="WARN"/>
  <logger name="org.springframework" level="WARN"/>
  <logger name="io.netty" level="WARN"/>
  <logger name="org.apache.activemq.artemis.core.server" level="ERROR"/>
  <!-- It logs a failed start before throwing it, and the command reports what is thrown. -->
  <logger name="org.apache.camel.impl.engine.AbstractCamelContext" level="OFF"/>

  <root level="INFO">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
