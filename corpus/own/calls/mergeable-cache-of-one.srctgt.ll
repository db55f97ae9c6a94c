; Two calls in a row agree, but a call with another argument between them changes the result.
; EXPECT: correct
; EXPECT(mergeable=on): unknown

@key = internal global i8 0
@count = internal global i8 0

define i8 @src(i8 noundef %x) {
entry:
  %key = load i8, ptr @key
  %hit = icmp eq i8 %key, %x
  br i1 %hit, label %done, label %miss
miss:
  %count = load i8, ptr @count
  %next = add i8 %count, 1
  store i8 %next, ptr @count
  store i8 %x, ptr @key
  br label %done
done:
  %r = load i8, ptr @count
  ret i8 %r
}

define i8 @tgt(i8 noundef %x) "mergeable" {
entry:
  %key = load i8, ptr @key
  %hit = icmp eq i8 %key, %x
  br i1 %hit, label %done, label %miss
miss:
  %count = load i8, ptr @count
  %next = add i8 %count, 1
  store i8 %next, ptr @count
  store i8 %x, ptr @key
  br label %done
done:
  %r = load i8, ptr @count
  ret i8 %r
}
