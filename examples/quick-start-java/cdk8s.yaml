language: java
# Maven prints errors to standard output, which cdk8s hides.
app: mvn --quiet --batch-mode compile exec:java 1>&2
