# The built-in formulas. docs/formulas.md describes the format, and each law.
version: 1

# A program is text without a field. A formula binds one to a prime and to constants.
programs:
  # a x^2 + y^2 = 1 + d x^2 y^2, with x = X/Z, y = Y/Z and x y = T/Z. After Hisil, Wong, Carter
  # and Dawson, "Twisted Edwards Curves Revisited". The first four are for a = -1.
  twisted_add:
    law: edwards-add
    constants: [d]
    inputs: [X1, Y1, Z1, T1, X2, Y2, Z2, T2]
    outputs: [X3, Y3, Z3, T3]
    code: |
      A = (Y1-X1)*(Y2-X2)
      B = (Y1+X1)*(Y2+X2)
      C = 2*d*(T1*T2)
      D = 2*(Z1*Z2)
      E = B-A; F = D-C; G = D+C; H = B+A
      X3 = E*F; Y3 = G*H; Z3 = F*G; T3 = E*H
  twisted_cached_add:  # M2 = Y2 - X2, P2 = Y2 + X2, D2 = 2 Z2 and K2 = 2 d T2
    law: edwards-cached-add
    inputs: [X1, Y1, Z1, T1, M2, P2, D2, K2]
    outputs: [X3, Y3, Z3, T3]
    code: |
      A = (Y1-X1)*M2
      B = (Y1+X1)*P2
      C = T1*K2
      D = Z1*D2
      E = B-A; F = D-C; G = D+C; H = B+A
      X3 = E*F; Y3 = G*H; Z3 = F*G; T3 = E*H
  twisted_mixed_add:  # M2 = y2 - x2, P2 = y2 + x2 and K2 = 2 d x2 y2
    law: edwards-mixed-add
    inputs: [X1, Y1, Z1, T1, M2, P2, K2]
    outputs: [X3, Y3, Z3, T3]
    code: |
      A = (Y1-X1)*M2
      B = (Y1+X1)*P2
      C = T1*K2
      D = 2*Z1
      E = B-A; F = D-C; G = D+C; H = B+A
      X3 = E*F; Y3 = G*H; Z3 = F*G; T3 = E*H
  twisted_double:
    law: edwards-double
    inputs: [X1, Y1, Z1]
    outputs: [X3, Y3, Z3, T3]
    code: |
      A = X1^2; B = Y1^2; C = 2*Z1^2
      H = A+B; G = A-B
      E = H-(X1+Y1)^2
      F = C+G
      X3 = E*F; Y3 = G*H; Z3 = F*G; T3 = E*H

  # The same for a = 1.
  edwards_add:
    law: edwards-add
    constants: [d]
    inputs: [X1, Y1, Z1, T1, X2, Y2, Z2, T2]
    outputs: [X3, Y3, Z3, T3]
    code: |
      A = X1*X2; B = Y1*Y2; C = d*(T1*T2); D = Z1*Z2
      E = (X1+Y1)*(X2+Y2)-(A+B)
      F = D-C; G = D+C; H = B-A
      X3 = E*F; Y3 = G*H; Z3 = F*G; T3 = E*H
  edwards_cached_add:  # K2 = d T2
    law: edwards-cached-add
    inputs: [X1, Y1, Z1, T1, X2, Y2, Z2, K2]
    outputs: [X3, Y3, Z3, T3]
    code: |
      A = X1*X2; B = Y1*Y2; C = T1*K2; D = Z1*Z2
      E = (X1+Y1)*(X2+Y2)-(A+B)
      F = D-C; G = D+C; H = B-A
      X3 = E*F; Y3 = G*H; Z3 = F*G; T3 = E*H
  edwards_mixed_add:  # Z2 = 1 and K2 = d X2 Y2
    law: edwards-mixed-add
    inputs: [X1, Y1, Z1, T1, X2, Y2, K2]
    outputs: [X3, Y3, Z3, T3]
    code: |
      A = X1*X2; B = Y1*Y2; C = T1*K2
      E = (X1+Y1)*(X2+Y2)-(A+B)
      F = Z1-C; G = Z1+C; H = B-A
      X3 = E*F; Y3 = G*H; Z3 = F*G; T3 = E*H
  edwards_double:
    law: edwards-double
    inputs: [X1, Y1, Z1]
    outputs: [X3, Y3, Z3, T3]
    code: |
      A = X1^2; B = Y1^2; C = 2*Z1^2
      G = A+B; H = A-B
      E = (X1+Y1)^2-G
      F = G-C
      X3 = E*F; Y3 = G*H; Z3 = F*G; T3 = E*H

  # y^2 = x^3 + a x + b, with x = X/Z and y = Y/Z. After Renes, Costello and Batina, "Complete
  # addition formulas for prime order elliptic curves". The first three are for a = -3.
  weierstrass_a3_add:
    law: weierstrass-add
    constants: [b]
    inputs: [X1, Y1, Z1, X2, Y2, Z2]
    outputs: [X3, Y3, Z3]
    code: |
      XX = X1*X2; YY = Y1*Y2; ZZ = Z1*Z2
      XY = (X1+Y1)*(X2+Y2)-(XX+YY)
      YZ = (Y1+Z1)*(Y2+Z2)-(YY+ZZ)
      XZ = (X1+Z1)*(X2+Z2)-(XX+ZZ)
      U = 3*(XZ-b*ZZ); P = YY+U; M = YY-U
      V = 3*(b*XZ-(3*ZZ+XX)); W = 3*(XX-ZZ)
      X3 = XY*P-YZ*V; Y3 = P*M+W*V; Z3 = YZ*M+XY*W
  weierstrass_a3_mixed_add:  # Z2 = 1
    law: weierstrass-mixed-add
    constants: [b]
    inputs: [X1, Y1, Z1, X2, Y2]
    outputs: [X3, Y3, Z3]
    code: |
      XX = X1*X2; YY = Y1*Y2
      XY = (X1+Y1)*(X2+Y2)-(XX+YY)
      YZ = Y2*Z1+Y1
      XZ = X2*Z1+X1
      U = 3*(XZ-b*Z1); P = YY+U; M = YY-U
      V = 3*(b*XZ-(3*Z1+XX)); W = 3*(XX-Z1)
      X3 = XY*P-YZ*V; Y3 = P*M+W*V; Z3 = YZ*M+XY*W
  weierstrass_a3_double:
    law: weierstrass-double
    constants: [b]
    inputs: [X1, Y1, Z1]
    outputs: [X3, Y3, Z3]
    code: |
      XX = X1^2; YY = Y1^2; ZZ = Z1^2
      XY = 2*Y1*X1; YZ = 2*Y1*Z1; XZ = 2*(X1*Z1)
      U = 3*(XZ-b*ZZ); P = YY+U; M = YY-U
      V = 3*(b*XZ-(3*ZZ+XX)); W = 3*(XX-ZZ)
      X3 = XY*P-YZ*V; Y3 = P*M+W*V; Z3 = 4*YY*YZ

  # The same for a = 0.
  weierstrass_a0_add:
    law: weierstrass-add
    constants: [b]
    inputs: [X1, Y1, Z1, X2, Y2, Z2]
    outputs: [X3, Y3, Z3]
    code: |
      XX = X1*X2; YY = Y1*Y2; ZZ = Z1*Z2
      XY = (X1+Y1)*(X2+Y2)-(XX+YY)
      YZ = (Y1+Z1)*(Y2+Z2)-(YY+ZZ)
      XZ = (X1+Z1)*(X2+Z2)-(XX+ZZ)
      U = 3*b*ZZ; P = YY-U; M = YY+U
      V = 3*b*XZ; W = 3*XX
      X3 = XY*P-YZ*V; Y3 = P*M+W*V; Z3 = YZ*M+XY*W
  weierstrass_a0_mixed_add:  # Z2 = 1
    law: weierstrass-mixed-add
    constants: [b]
    inputs: [X1, Y1, Z1, X2, Y2]
    outputs: [X3, Y3, Z3]
    code: |
      XX = X1*X2; YY = Y1*Y2
      XY = (X1+Y1)*(X2+Y2)-(XX+YY)
      YZ = Y2*Z1+Y1
      XZ = X2*Z1+X1
      U = 3*b*Z1; P = YY-U; M = YY+U
      V = 3*b*XZ; W = 3*XX
      X3 = XY*P-YZ*V; Y3 = P*M+W*V; Z3 = YZ*M+XY*W
  weierstrass_a0_double:
    law: weierstrass-double
    constants: [b]
    inputs: [X1, Y1, Z1]
    outputs: [X3, Y3, Z3]
    code: |
      YY = Y1^2; U = 3*b*Z1^2
      XY = 2*X1*Y1; YZ = Y1*Z1
      P = YY-3*U; W = 8*YY
      X3 = XY*P; Y3 = P*(YY+U)+W*U; Z3 = W*YZ
