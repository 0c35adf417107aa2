# shellcheck shell=bash disable=SC2154
# The part of bin/weir that only a checkout needs. It sets $lib to a folder with the jars of the current sources.
# Each build gets a new folder, so that a worker which is running keeps the jars that it started with.

builds=$home/target/launcher

# A source that is deleted or renamed shows in the time of its folder.
is_current() {
  [[ -f $builds/current ]] && lib=$builds/$(<"$builds/current") && [[ -f $lib/weir.jar ]] &&
    [[ -z $(find "$home/pom.xml" "$home"/{stream-core,state-store,connectors,batch-bridge,deploy}/{pom.xml,src/main} \
      "$home/deploy/examples/orders/orders.properties" -newer "$lib/started" -print -quit) ]]
}

# The lock is a link to its holder's process id, so one that a killed build left behind can be told.
lock() {
  local holder waiting=
  until ln -s $$ "$builds/lock" 2>/dev/null; do
    if holder=$(readlink "$builds/lock") && ! kill -0 "$holder" 2>/dev/null; then
      rm -f "$builds/lock"
    else
      [[ -n $waiting ]] || echo "Waiting for another build of weir..." >&2
      waiting=yes
      sleep 1
    fi
  done
  trap 'rm -f "$builds/lock"' EXIT
}

build() {
  local target=$home/deploy/target skip_rehearsal=false jar jars libraries=()
  command -v mvn >/dev/null || fail "a checkout is built with Maven, and there is no mvn on PATH."
  echo "Building weir. This happens on first use and after a change to the sources." >&2
  lib=$(mktemp -d "$builds/build-XXXXXX")
  chmod 755 "$lib"
  touch "$lib/started"
  [[ ${WEIR_CDS:-} != off ]] || skip_rehearsal=true
  if ! (cd "$home" && mvn -B -q -ntp -Dstyle.color=never -Dquick -Dmaven.test.skip -Dexec.skip=$skip_rehearsal \
    -pl deploy -am package) >"$lib/build.log" 2>&1 </dev/null; then
    cat "$lib/build.log" >&2
    rm -rf "$lib"
    fail "the build failed."
  fi

  # Maven rewrites weir's own jars in place, so they are copied. The libraries never change, so links will do.
  IFS=: read -r -a jars <<<"$(<"$target/classpath")"
  for jar in "${jars[@]}"; do
    if [[ ${jar##*/} == weir-* ]]; then cp "$jar" "$lib"; else libraries+=("$jar"); fi
  done
  ln "${libraries[@]}" "$lib" 2>/dev/null || ln -sf "${libraries[@]}" "$lib"
  cp "$target/weir.jar" "$lib"
  find "$target" -maxdepth 1 -name '*.classlist' -exec cp {} "$lib" \;

  # A running JVM has its archive mapped already, but may open a jar much later.
  rm -f "$builds"/build-*/*.jsa
  find "$builds" -maxdepth 1 -name 'build-*' -mtime +30 -exec rm -rf {} +
  echo "${lib##*/}" >"$builds/next"
  mv -f "$builds/next" "$builds/current"
}

if ! is_current; then
  mkdir -p "$builds" 2>/dev/null && [[ -w $builds ]] || fail "it needs building, and $home can't be written."
  lock
  is_current || build
  rm -f "$builds/lock"
  trap - EXIT
fi
