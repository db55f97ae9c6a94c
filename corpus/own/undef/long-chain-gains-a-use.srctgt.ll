; The target uses two values twice, which may widen their sets. That cannot be ruled out in so long a chain.
; EXPECT: unknown

define i8 @src(i8 %v0, i8 %v1) {
  %v2 = or i8 %v1, %v0
  %v3 = mul i8 %v2, %v1
  %v4 = add nsw i8 %v3, %v2
  %v5 = or i8 %v4, %v3
  %v6 = mul i8 %v5, %v4
  %v7 = add nsw i8 %v6, %v5
  %v8 = or i8 %v7, %v6
  %v9 = mul i8 %v8, %v7
  %v10 = add nsw i8 %v9, %v8
  %v11 = or i8 %v10, %v9
  %v12 = add i8 %v11, %v10
  %v13 = add nsw i8 %v12, %v11
  %v14 = or i8 %v13, %v12
  %v15 = mul i8 %v14, %v13
  %v16 = add nsw i8 %v15, %v14
  %v17 = or i8 %v16, %v15
  %v18 = mul i8 %v17, %v16
  %v19 = add nsw i8 %v18, %v17
  %v20 = or i8 %v19, %v18
  %v21 = mul i8 %v20, %v19
  %v22 = add nsw i8 %v21, %v20
  %v23 = or i8 %v22, %v21
  %v24 = mul i8 %v23, %v22
  ret i8 %v24
}

define i8 @tgt(i8 %v0, i8 %v1) {
  %v2 = or i8 %v1, %v0
  %v3 = mul i8 %v2, %v1
  %v4 = add nsw i8 %v3, %v2
  %v5 = or i8 %v4, %v3
  %v6 = mul i8 %v5, %v4
  %v7 = add nsw i8 %v6, %v5
  %v8 = or i8 %v7, %v6
  %v9 = mul i8 %v8, %v7
  %v10 = add nsw i8 %v9, %v8
  %v11 = or i8 %v10, %v9
  %any = or i8 %v11, %v10
  %both = and i8 %v11, %v10
  %v12 = add i8 %any, %both
  %v13 = add nsw i8 %v12, %v11
  %v14 = or i8 %v13, %v12
  %v15 = mul i8 %v14, %v13
  %v16 = add nsw i8 %v15, %v14
  %v17 = or i8 %v16, %v15
  %v18 = mul i8 %v17, %v16
  %v19 = add nsw i8 %v18, %v17
  %v20 = or i8 %v19, %v18
  %v21 = mul i8 %v20, %v19
  %v22 = add nsw i8 %v21, %v20
  %v23 = or i8 %v22, %v21
  %v24 = mul i8 %v23, %v22
  ret i8 %v24
}
